import { useState } from 'preact/hooks'
import type { TeamView } from '../../../lib/view/shape.js'
import { cost, count, isUnpriced, tokensOf } from './format.js'
import type { Link } from './host.js'
import type { PanelProps } from './panel.js'

/** A run's status in a word or two, and the class that colours it. */
const ENDINGS: Record<string, [string, string]> = {
  done: ['Done', 'completed'],
  stopped: ['Stopped', ''],
  failed: ['Failed', 'failed'],
  stalled: ['Stalled', 'waiting'],
  budget: ['Out of budget', 'failed'],
  needs_approval: ['Needs approval', 'waiting'],
  interrupted: ['Interrupted', 'failed'],
}

function statusOf({ outcome, running }: TeamView['team'], link: Link): [string, string] {
  if (outcome) return ENDINGS[outcome.status] ?? [outcome.status, '']
  if (link === 'lost') return ['Host lost', 'failed']
  if (link === 'slow') return ['No answer', 'waiting']
  return running ? ['Running', 'working'] : ['Not running', '']
}

export function Header({
  view: { team, members, board },
  link,
  openMember,
}: Omit<PanelProps, 'canAct'> & { link: Link }) {
  const [isWhole, setWhole] = useState(false)
  const [status, tone] = statusOf(team, link)
  const working = members.filter(({ state }) => state === 'working').length
  const failed = members.filter(({ state }) => state === 'failed')
  const [firstFailed] = failed
  const isPartial = members.some(({ usage }) => isUnpriced(usage))
  const figures = [
    [link === 'live' && team.running && !team.outcome && `${working}/${members.length}`, 'working'],
    [board.total > 0 && `${board.completed}/${board.total}`, 'tasks done'],
    [count(tokensOf(team.usage)), 'tokens'],
    [cost(team.usage) && `${cost(team.usage)}${isPartial ? '+' : ''}`, 'spent'],
  ] as const
  return (
    <header class="masthead">
      <h1>{team.name}</h1>
      <span class={`pill ${tone}`} title={team.outcome?.reason}>
        {status}
      </span>
      {firstFailed && (
        <button class="pill failed" onClick={() => openMember(firstFailed.name)}>
          {failed.length} failed
        </button>
      )}
      {team.goal && (
        <button class="goal plain muted" title="The goal" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          <span>{team.goal}</span>
        </button>
      )}
      <div class="figures">
        {figures.map(
          ([value, label]) =>
            value && (
              <span key={label}>
                <b>{value}</b> {label}
              </span>
            ),
        )}
      </div>
    </header>
  )
}

/** Says why nothing can be answered or steered. `view` is absent if the host has never answered. */
export function Banner({ view, link }: { view?: TeamView; link: Link }) {
  if (link === 'slow')
    return (
      <p class="banner waiting" role="alert">
        <b>The host does not answer.</b> It may be paused or very busy. The page goes on by itself when it does.
      </p>
    )
  if (link === 'lost' && view?.team.outcome && !view.team.running)
    return (
      <p class="banner" role="alert">
        <b>The team has ended.</b> This is its last state. To read members' histories and each task's diff, run{' '}
        <code>swarm web</code> and open its link.
      </p>
    )
  if (link === 'lost')
    return (
      <p class="banner failed" role="alert">
        <b>The team has ended, or cannot be reached.</b> {view && 'This is what it last showed. '}
        Run <code>swarm web</code> for a new link, whether the team is running or stopped.
      </p>
    )
  if (!view || view.team.running) return null
  return (
    <p class="banner" role="status">
      <b>The team is not running.</b> This is what it stored. To answer or write to it, run <code>swarm up</code>.
    </p>
  )
}
