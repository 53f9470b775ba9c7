import type { Timeline } from '../view.js'
import { clock } from './format.js'
import { useRead } from './host.js'
import type { PanelProps } from './panel.js'

const DRAWN = ['working', 'waiting', 'failed']

export function Lanes({ openMember }: PanelProps) {
  const { reply, error } = useRead<Timeline>('timeline', 1000)
  if (!reply) return <p class="empty">{error}</p>
  const { now, lanes } = reply
  if (lanes.length === 0) return <p class="empty">A timeline is kept only while a host runs the team.</p>
  const start = Math.min(now - 1, ...lanes.map(({ changes }) => changes[0]?.at ?? now))
  const share = (ms: number): string => `${(100 * ms) / (now - start)}%`
  return (
    <div class="scroll padded lanes" tabIndex={0}>
      <p class="legend">
        {DRAWN.map((state) => (
          <span key={state} class={`state ${state}`}>
            {state}
          </span>
        ))}
      </p>
      <p class="axis muted">
        <time>{clock(start)}</time>
        <time>{clock(now)}</time>
      </p>
      {lanes.map(({ name, changes }) => (
        <div class="lane" key={name}>
          <button class="plain" onClick={() => openMember(name)}>
            {name}
          </button>
          <div class="track">
            {changes.map(({ at, state }, index) => {
              const ms = (changes[index + 1]?.at ?? now) - at
              return (
                DRAWN.includes(state) && (
                  <i
                    key={index}
                    class={state}
                    title={`${state} for ${Math.round(ms / 1000)} s from ${clock(at)}`}
                    style={{ left: share(at - start), width: share(ms) }}
                  />
                )
              )
            })}
          </div>
        </div>
      ))}
    </div>
  )
}
