import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { awaiting, count } from '../../../lib/report/outcome.js'
import type { Report, ReportedLanding } from '../../../lib/report/shape.js'
import { Diff } from './diff.js'
import { useRead } from './host.js'
import { Markdown } from './markdown.js'
import type { PanelProps } from './panel.js'
import { Command, Files, useReport } from './report.js'
import { Some } from './some.js'

export function Changes({ view }: PanelProps) {
  const { report, notice } = useReport(view)
  return (
    <div class="scroll padded report" tabIndex={0}>
      {notice}
      {report && <Landed report={report} />}
    </div>
  )
}

/** The run's landings, oldest first. A diff is read when its row is opened. */
export function Landed({ report: { landings, unmerged, warnings } }: { report: Report }) {
  const own = new Set(landings.map(({ id }) => id))
  const awaited = new Set(unmerged?.landings.map(({ id }) => id))
  const inherited = unmerged?.landings.filter(({ id }) => !own.has(id)) ?? []
  const newest = new Map(landings.map(({ task, id }) => [task, id]))
  return (
    <>
      {landings.length === 0 && <p class="muted">Nothing has landed in this run. Only work in a worktree lands.</p>}
      <Some of={landings} first={50} class="landings">
        {(landing) => (
          <Landing
            key={landing.id}
            landing={landing}
            name={landing.task && newest.get(landing.task) === landing.id ? landing.task : landing.id}
            isAwaited={awaited.has(landing.id)}
          />
        )}
      </Some>
      {inherited.length > 0 && (
        <div>
          <h3>Also awaiting merging</h3>
          <Some of={inherited} first={10}>
            {({ id, subject }) => <li key={id}>{subject}</li>}
          </Some>
        </div>
      )}
      {unmerged ? (
        <Fold
          head={
            <>
              <b>All that a merge would bring</b>
              <small class="muted">
                {awaiting(unmerged)}, on <code>{unmerged.branch}</code>
              </small>
            </>
          }
        >
          <Patch key={[...awaited].join()} path="diff" command="swarm diff" />
        </Fold>
      ) : (
        landings.length > 0 && warnings.length === 0 && <p class="muted">Nothing awaits merging.</p>
      )}
    </>
  )
}

/** `name` is what `swarm diff --task` and `swarm undo` know it by. */
function Landing({ landing, name, isAwaited }: { landing: ReportedLanding; name: string; isAwaited: boolean }) {
  const { subject, member, task, account, files, checks, undone } = landing
  const head = (
    <>
      {undone && <span class="mark">Undone</span>} <b class={undone ? 'struck' : undefined}>{subject}</b>
      <small class="muted">
        {[member, task === undefined && 'no task', count(files.length, 'file')].filter(Boolean).join(' · ')} ·{' '}
        {checks.length === 0 && <span class="warning">No check is on record</span>}
        {checks.map((check) => (
          <span key={check} class="passed">
            Passed <code>{check}</code>{' '}
          </span>
        ))}
      </small>
    </>
  )
  return (
    <li>
      <Fold head={head}>
        {account && <Markdown text={account} />}
        <Patch path={`diff?task=${encodeURIComponent(name)}`} command={`swarm diff --task ${name}`} files={files} />
        {isAwaited && !undone && <Command command={`swarm undo ${name}`} why="takes it out, and keeps the rest" />}
      </Fold>
    </li>
  )
}

function Fold({ head, children }: { head: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false)
  return (
    <details class="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{head}</summary>
      {isOpen && <div>{children}</div>}
    </details>
  )
}

function Patch({ path, command, files = [] }: { path: string; command: string; files?: string[] }) {
  const { reply, error } = useRead<{ diff: string; isCut?: boolean }>(path)
  if (error)
    return (
      <>
        <p class="danger text" role="alert">
          The diff could not be read. {error}
        </p>
        <Command command={command} why="shows it in a terminal" />
        <Files files={files} />
      </>
    )
  if (!reply) return <p class="muted">Reading the diff…</p>
  return (
    <>
      {reply.isCut && <Command command={command} why="shows all of it. This is only its start" />}
      {reply.diff ? <Diff text={reply.diff} /> : <p class="muted">No file differs.</p>}
    </>
  )
}
