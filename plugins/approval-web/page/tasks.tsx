import { graphlib, layout } from '@dagrejs/dagre'
import { useMemo } from 'preact/hooks'
import type { TaskRow, View } from '../view.js'

const [WIDTH, HEIGHT] = [180, 52]

export function Tasks({ view: { board } }: { view: View }) {
  const { tasks, total } = board
  const linked = tasks.filter(
    ({ id, blockedBy }) => blockedBy.length > 0 || tasks.some((other) => other.blockedBy.includes(id)),
  )
  // A change of status or owner moves nothing.
  const graph = useMemo(() => arrange(linked), [JSON.stringify(linked.map(({ id, blockedBy }) => [id, blockedBy]))])
  const open = new Set(tasks.filter(({ status }) => status !== 'completed').map(({ id }) => id))
  if (total === 0) return <p class="empty">The team has no tasks yet.</p>

  function card(task: TaskRow, place?: { x: number; y: number }) {
    const waitsFor = task.status === 'pending' ? task.blockedBy.filter((id) => open.has(id)) : []
    const status = waitsFor.length > 0 ? `waits for ${waitsFor.join(', ')}` : task.status.replace('_', ' ')
    const corner = place && { left: `${place.x - WIDTH / 2}px`, top: `${place.y - HEIGHT / 2}px` }
    return (
      <div
        key={task.id}
        class={`task ${task.status}`}
        title={task.subject}
        style={{ width: `${WIDTH}px`, height: `${HEIGHT}px`, ...corner }}
      >
        <div class="cut">
          <span class="muted">{task.id}</span> {task.subject}
        </div>
        <small class="cut muted">
          {status}
          {task.owner && ` · ${task.owner}`}
        </small>
      </div>
    )
  }

  const { width, height } = graph.graph()
  return (
    <div class="scroll padded" tabIndex={0}>
      {total > tasks.length && (
        <p class="muted">
          The last {tasks.length} of {total} tasks.
        </p>
      )}
      {linked.length > 0 && (
        <div class="graph">
          <svg width={width} height={height} aria-hidden="true">
            <marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" orient="auto">
              <path d="M0 0 6 3 0 6z" />
            </marker>
            {graph.edges().map((edge) => (
              <polyline
                key={`${edge.v} ${edge.w}`}
                marker-end="url(#arrow)"
                points={graph
                  .edge(edge)
                  .points.map(({ x, y }: { x: number; y: number }) => `${x},${y}`)
                  .join(' ')}
              />
            ))}
          </svg>
          {linked.map((task) => card(task, graph.node(task.id)))}
        </div>
      )}
      <div class="loose">{tasks.filter((task) => !linked.includes(task)).map((task) => card(task))}</div>
    </div>
  )
}

function arrange(tasks: TaskRow[]) {
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 12, ranksep: 44 })
  for (const { id } of tasks) graph.setNode(id, { width: WIDTH, height: HEIGHT })
  for (const { id, blockedBy } of tasks)
    for (const first of blockedBy) if (graph.hasNode(first)) graph.setEdge(first, id, {})
  layout(graph)
  return graph
}
