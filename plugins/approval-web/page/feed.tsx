import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { View } from '../view.js'
import { clock, tint } from './format.js'
import { post } from './host.js'

// Kept outside the component, so that a look at another view loses no draft.
let draft = { to: '', text: '' }

export function Feed({ view: { feed, members } }: { view: View }) {
  const list = useRef<HTMLOListElement>(null)
  const isFollowing = useRef(true)
  const colors = new Map(members.map(({ name, color }) => [name, color]))
  useLayoutEffect(() => {
    if (isFollowing.current) list.current?.scrollTo(0, list.current.scrollHeight)
  })
  return (
    <>
      <ol
        class="feed scroll"
        aria-label="Feed"
        tabIndex={0}
        ref={list}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (isFollowing.current = scrollHeight - scrollTop - clientHeight < 40)
        }
      >
        {feed.map(({ number, at, member, text, tone }) => (
          <li key={number}>
            <time class="muted">{clock(at)}</time>
            <span class="name cut" style={tint(colors.get(member ?? ''))}>
              {member ?? 'swarm'}
            </span>
            <span class={`text ${tone ?? ''}`}>{text}</span>
          </li>
        ))}
      </ol>
      <Compose names={[...colors.keys()]} />
    </>
  )
}

function Compose({ names }: { names: string[] }) {
  const [{ to, text }, setDraft] = useState(draft)
  const [error, setError] = useState<string>()
  const edit = (change: Partial<typeof draft>): void => setDraft((draft = { ...draft, ...change }))

  function send(event: Event): void {
    event.preventDefault()
    if (!text.trim()) return
    edit({ text: '' })
    setError(undefined)
    post('messages', { to: to || names[0], text }).catch((failure: Error) => {
      edit({ text: text + draft.text })
      setError(failure.message)
    })
  }

  return (
    <form class="bar" onSubmit={send}>
      <select
        aria-label="Recipient"
        value={to || names[0]}
        onChange={({ currentTarget }) => edit({ to: currentTarget.value })}
      >
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <input
        aria-label="Message"
        placeholder="Write a message"
        value={text}
        onInput={({ currentTarget }) => edit({ text: currentTarget.value })}
      />
      <button>Send</button>
      {error && (
        <p class="warning" role="alert">
          {error}
        </p>
      )}
    </form>
  )
}
