import { render } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { View } from '../view.js'
import { Audit } from './audit.js'
import { Changes } from './changes.js'
import { Feed } from './feed.js'
import { cost, count, tokensOf } from './format.js'
import { useView } from './host.js'
import { Outcome } from './outcome.js'
import { Queue } from './queue.js'
import { Roster } from './roster.js'
import { Spending } from './spending.js'
import { Tasks } from './tasks.js'
import { Lanes } from './timeline.js'

const PANELS = { Outcome, Feed, Tasks, Changes, Timeline: Lanes, Spend: Spending, Audit }

function Page() {
  const { view, link } = useView()
  const isLost = link !== 'live'
  const [chosen, show] = useState<keyof typeof PANELS>()
  const shown = chosen ?? (view?.team.outcome ? 'Outcome' : 'Feed')
  const waiting = isLost ? 0 : view?.pending.length
  const name = view?.team.name ?? 'swarm'
  useEffect(() => void (document.title = waiting ? `(${waiting}) ${name}` : name), [waiting, name])
  const lost = isLost && (
    <p class="lost" role="alert">
      The team has ended, or cannot be reached. If it was started again, <code>swarm web</code> prints its new link.
    </p>
  )
  if (!view) return lost
  const Panel = PANELS[shown]
  return (
    <>
      <Header view={view} />
      {lost}
      <main>
        <Queue view={view} />
        <Roster members={view.members} />
        <section class="panels" onInput={() => show(shown)}>
          <nav aria-label="Views">
            {(Object.keys(PANELS) as (keyof typeof PANELS)[]).map((title) => (
              <button key={title} aria-current={title === shown} onClick={() => show(title)}>
                {title}
              </button>
            ))}
          </nav>
          <Panel view={view} canAct={!isLost && view.team.running} openMember={() => show('Feed')} />
        </section>
      </main>
    </>
  )
}

function Header({ view: { team, members, board } }: { view: View }) {
  const figures = [
    [`${members.filter(({ state }) => state === 'working').length}/${members.length}`, 'working'],
    [board.total > 0 && `${board.completed}/${board.total}`, 'tasks done'],
    [count(tokensOf(team.usage)), 'tokens'],
    [cost(team.usage), 'spent'],
  ]
  return (
    <header>
      <h1>{team.name}</h1>
      <p class="cut muted" title={team.goal}>
        {team.goal}
      </p>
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

render(<Page />, document.body)
