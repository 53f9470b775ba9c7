import { useMemo, useState } from 'preact/hooks'
import { count } from '../../../lib/report/outcome.js'
import type { Stage, TaskRow } from '../../../lib/view/shape.js'
import type { PanelProps } from './panel.js'
import { Some } from './some.js'

const TITLES: Record<Stage, string> = {
  failed: 'Failed',
  stuck: 'Stuck',
  in_progress: 'In progress',
  ready: 'Ready',
  blocked: 'Blocked',
  completed: 'Completed',
  undone: 'Undone',
}

/** Side by side where there is room, so that a long group does not push the others out of sight. */
const COLUMNS: Stage[][] = [
  ['failed', 'stuck'],
  ['in_progress', 'ready'],
  ['blocked', 'undone', 'completed'],
]

export function Tasks({ view: { board, members }, openMember }: PanelProps) {
  const { tasks, total } = board
  const [chosen, choose] = useState<Stage>()
  const [search, setSearch] = useState('')
  const links = useMemo(() => linksOf(tasks), [tasks])
  const states = new Map(members.map(({ name, state }) => [name, state]))
  const ownersStates = tasks.map((task) => task.owner && [states.has(task.owner), hitchOf(task, states)]).join()
  // The view changes with every step of every member, and the board seldom does.
  const columns = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/)
    const found = tasks.filter(({ id, subject, owner = '' }) => {
      const text = `#${id} ${subject} ${owner}`.toLowerCase()
      return words.every((word) => text.includes(word))
    })
    const group = (stage: Stage) => {
      const rows = chosen && chosen !== stage ? [] : found.filter((task) => task.stage === stage)
      if (rows.length === 0) return []
      return (
        <div key={stage} class="task-group" data-stage={stage} role="group" aria-label={TITLES[stage]}>
          <h3>
            {TITLES[stage]} <span class="muted">{rows.length}</span>
          </h3>
          <Some of={rows} first={chosen ? 100 : 20}>
            {(task) => (
              <Task
                key={task.id}
                task={task}
                links={links}
                openMember={states.has(task.owner ?? '') ? openMember : undefined}
                hitch={hitchOf(task, states)}
              />
            )}
          </Some>
        </div>
      )
    }
    return COLUMNS.map((stages) => stages.flatMap(group)).flatMap((groups) =>
      groups.length > 0 ? <div key={groups[0]?.key}>{groups}</div> : [],
    )
  }, [tasks, chosen, search, ownersStates])
  if (total === 0) return <p class="empty">The team has no tasks yet.</p>

  return (
    <div class="scroll padded tasks" tabIndex={0}>
      <div class="stages">
        {COLUMNS.flat().map((stage) => {
          const size = tasks.filter((task) => task.stage === stage).length
          const isChosen = stage === chosen
          return (
            (size > 0 || isChosen) && (
              <button
                key={stage}
                data-stage={stage}
                aria-pressed={isChosen}
                onClick={() => choose(isChosen ? undefined : stage)}
              >
                <b>{size}</b> {TITLES[stage].toLowerCase()}
              </button>
            )
          )
        })}
        <input
          type="search"
          aria-label="Find a task"
          placeholder="Find a task or an owner"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      </div>
      {total > tasks.length && (
        <p class="muted">
          This is {tasks.length} of {total} tasks. <code>swarm tasks</code> lists them all.
        </p>
      )}
      {columns.length > 0 ? <div class="board">{columns}</div> : <p class="empty">No task matches.</p>}
    </div>
  )
}

/** The owner's state, if it keeps a task that could move from moving. */
function hitchOf({ stage, owner = '' }: TaskRow, states: Map<string, string>): string | undefined {
  const state = stage === 'in_progress' || stage === 'ready' ? states.get(owner) : undefined
  return state === 'working' || state === 'starting' ? undefined : state
}

interface TaskProps {
  task: TaskRow
  links: Links
  hitch?: string
  openMember?: (name: string) => void
}

function Task({ task, links, hitch, openMember }: TaskProps) {
  const { id, subject, stage, owner, note, waitsFor } = task
  const heldUp = links.heldUp.get(id) ?? 0
  const isWaiting = stage === 'blocked' || stage === 'stuck'
  const behind = (links.failedBefore.get(id) ?? []).filter((failed) => !waitsFor.includes(failed))
  const causes = isWaiting ? [...waitsFor, ...behind] : []
  return (
    <li class="task">
      <p>
        <span class="muted">#{id}</span> <b>{subject}</b>
      </p>
      {owner && (
        <p class="muted">
          {openMember ? (
            <button class="textual" onClick={() => openMember(owner)}>
              {owner}
            </button>
          ) : (
            owner
          )}{' '}
          {hitch && <span class={`state ${hitch}`}>{hitch}</span>}
        </p>
      )}
      {note &&
        (stage === 'failed' ? (
          <p class="text">{note}</p>
        ) : (
          <details>
            <summary class="muted">Note</summary>
            <p class="text">{note}</p>
          </details>
        ))}
      {heldUp > 0 && <p class="danger">It holds up {count(heldUp, 'task')}.</p>}
      <Some of={causes} first={3} class="causes muted">
        {(cause) => {
          const other = links.byId.get(cause)
          return (
            <li key={cause}>
              {behind.includes(cause) ? 'Held up by' : 'Waits for'} #{cause} {other?.subject}{' '}
              {other && <span data-stage={other.stage}>({TITLES[other.stage].toLowerCase()})</span>}
            </li>
          )
        }}
      </Some>
    </li>
  )
}

type Links = ReturnType<typeof linksOf>

/** Follows each failure to all the tasks that it keeps from starting. */
function linksOf(tasks: TaskRow[]) {
  const waiters = new Map<string, string[]>()
  const failedBefore = new Map<string, string[]>()
  const heldUp = new Map<string, number>()
  const add = (lists: Map<string, string[]>, key: string, id: string) =>
    lists.get(key)?.push(id) ?? lists.set(key, [id])
  for (const { id, stage, waitsFor } of tasks)
    if (stage === 'stuck') for (const first of waitsFor) add(waiters, first, id)
  for (const { id: failed } of tasks.filter(({ stage }) => stage === 'failed')) {
    const reached = new Set(waiters.get(failed))
    for (const id of reached) {
      add(failedBefore, id, failed)
      for (const next of waiters.get(id) ?? []) reached.add(next)
    }
    heldUp.set(failed, reached.size)
  }
  return { byId: new Map(tasks.map((task) => [task.id, task])), failedBefore, heldUp }
}
