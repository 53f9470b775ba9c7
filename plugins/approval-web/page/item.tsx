import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import type { Item, MemberRow } from '../../../lib/view/shape.js'
import { Diff } from './diff.js'
import type { Follow } from './follow.js'
import { clock, tint } from './format.js'
import { Markdown } from './markdown.js'

const CALL_LINES = 3
const CALL_CHARS = 300
const DIFF_LINES = 16
const ERROR_LINES = 12
const ERROR_CHARS = 1500

interface ItemsProps {
  label: string
  items: Item[]
  members: MemberRow[]
  follow: Follow
  openMember: (name: string) => void
  /** The member whose history this is. Its own rows need no name. */
  owner?: string
  /** A row above the first item. */
  children?: ComponentChildren
}

/** The feed or a history, as a list that scrolls. */
export function Items({ label, items, members, follow, openMember, owner, children }: ItemsProps) {
  const colors = new Map(members.map(({ name, color }) => [name, color]))
  const nameOf = (name: string) =>
    colors.has(name) && name !== owner ? (
      <button class="name plain" style={tint(colors.get(name))} onClick={() => openMember(name)}>
        {name}
      </button>
    ) : (
      <span class="name" style={tint(colors.get(name))}>
        {name}
      </span>
    )
  return (
    <div class="items">
      <ol aria-label={label} tabIndex={0} ref={follow.list} onScroll={follow.note}>
        {children && <li class="items-start muted">{children}</li>}
        {items.map((item) => {
          const { key, at, kind, member = 'swarm', to, tone, result, isCut } = item
          const keeper = [member, to].find((name) => name && colors.has(name))
          const who = (member !== owner || to) && (
            <>
              {nameOf(member)} {to && <span class="muted">to {nameOf(to)} </span>}
            </>
          )
          return (
            <li key={key} class={`item is-${kind} is-${result?.isError ? 'failure' : (tone ?? 'plain')}`}>
              <time class="muted">{clock(at)}</time>
              <div>
                {kind === 'call' ? (
                  <Call item={item} who={who} onOpen={follow.hold} />
                ) : (
                  <Words item={item} who={who} />
                )}
                {isCut && keeper && keeper !== owner && (
                  <button class="plain more" onClick={() => openMember(keeper)}>
                    The rest is in {keeper}’s history
                  </button>
                )}
              </div>
            </li>
          )
        })}
      </ol>
      {!follow.isFollowing && (
        <button class="items-latest" onClick={follow.resume}>
          Jump to the latest
        </button>
      )}
    </div>
  )
}

function Words({ item: { kind, text }, who }: { item: Item; who: ComponentChildren }) {
  if (kind === 'notice')
    return (
      <p>
        {who}
        <span class="text item-notice">{text}</span>
      </p>
    )
  return (
    <>
      <p>
        {who}
        {kind === 'summary' && <span class="muted">Summary of the earlier work</span>}
      </p>
      <Markdown text={text} />
    </>
  )
}

/** Folded, a call shows how it starts, and a failure how it ends, which is where programs print their errors. */
function Call({ item, who, onOpen }: { item: Item; who: ComponentChildren; onOpen: () => void }) {
  const { tool, text, diff = '', result } = item
  const [isOpen, setOpen] = useState(false)
  const output = result?.text.trimEnd() ?? ''
  const whole = { text, diff, output }
  const folded = {
    text: start(text, CALL_LINES, CALL_CHARS),
    diff: result?.isError ? '' : start(diff, DIFF_LINES),
    output: result?.isError ? end(output, ERROR_LINES, ERROR_CHARS) : '',
  }
  const shown = isOpen ? whole : folded
  const hidesCall = folded.text !== text || folded.diff !== diff
  const lines = output.split('\n').length
  const more = hidesCall ? 'Show all' : `Show ${lines === 1 ? 'the result' : `all ${lines} lines`}`
  function toggle(): void {
    if (!isOpen) onOpen()
    setOpen(!isOpen)
  }
  return (
    <>
      <p>
        {who}
        <b class="item-tool">{tool}</b> <code class="text">{shown.text}</code>{' '}
        {result?.isError && <b class="item-failed">failed</b>}{' '}
        {(hidesCall || folded.output !== output) && (
          <button class="plain more" aria-expanded={isOpen} onClick={toggle}>
            {isOpen ? 'Show less' : more}
          </button>
        )}
      </p>
      {shown.diff && <Diff text={shown.diff} />}
      {shown.output && <pre class="item-result">{shown.output}</pre>}
    </>
  )
}

function start(text: string, lines: number, chars = lines * 200): string {
  const part = text.slice(0, chars).split('\n', lines).join('\n')
  return part.length >= text.trimEnd().length ? text : `${part} …`
}

function end(text: string, lines: number, chars: number): string {
  const part = text.slice(-chars).split('\n').slice(-lines).join('\n')
  return part === text ? text : `…\n${part}`
}
