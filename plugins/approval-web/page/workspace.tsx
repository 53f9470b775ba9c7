import { useState } from 'preact/hooks'
import { Audit } from './audit.js'
import { Changes } from './changes.js'
import { Feed } from './feed.js'
import { Member } from './member.js'
import { Outcome } from './outcome.js'
import type { PanelProps } from './panel.js'
import { Queue } from './queue.js'
import { Roster } from './roster.js'
import { Spending } from './spending.js'
import { Tasks } from './tasks.js'
import { Lanes } from './timeline.js'

const PANELS = { Feed, Tasks, Outcome, Changes, Timeline: Lanes, Spend: Spending, Audit }

type Title = 'Requests' | keyof typeof PANELS

const TITLES = ['Requests', ...Object.keys(PANELS)] as Title[]

interface Props extends PanelProps {
  /** The host does not answer, so the view may be out of date. */
  isStale: boolean
  /** How many requests the person can answer now. */
  waiting: number
  /** The member that is open. */
  member?: string
  openMember: (name: string | undefined) => void
}

/** The roster, and beside it one view or one member. Until the person picks a view, it follows the run. */
export function Workspace({ view, canAct, isStale, waiting, member, openMember }: Props) {
  const [chosen, choose] = useState<Title>()
  const title = chosen ?? (view.team.outcome ? 'Outcome' : 'Feed')
  const shown = member === undefined ? title : 'Member'
  const props = { view, canAct, openMember }
  const Panel = title === 'Requests' ? undefined : PANELS[title]
  const hasQueue = member === undefined && (chosen === undefined || title === 'Feed' || title === 'Requests')

  const stay = (): void => choose(title)

  function show(next: Title): void {
    choose(next)
    openMember(undefined)
  }

  return (
    <main>
      <nav class="views" aria-label="Views">
        {TITLES.map((each) => (
          <button key={each} aria-label={each} aria-current={each === shown} onClick={() => show(each)}>
            {each}
            {each === 'Requests' && waiting > 0 && <span class="badge">{waiting}</span>}
          </button>
        ))}
      </nav>
      <div class="desk" data-view={shown}>
        {/* Hidden and not removed, so that it keeps the open request and what was typed. */}
        <div class="asks" hidden={!hasQueue}>
          <Queue {...props} />
        </div>
        {Panel && (
          // Typing or scrolling counts as picking the view: the end of the run must not take it away.
          <section class="panels" hidden={member !== undefined} onInput={stay} onWheel={stay} onTouchMove={stay}>
            <Panel {...props} />
          </section>
        )}
        {member !== undefined && (
          <section class="panels">
            <Member {...props} name={member} onClose={() => openMember(undefined)} />
          </section>
        )}
      </div>
      <Roster {...props} opened={member} isStale={isStale} />
    </main>
  )
}
