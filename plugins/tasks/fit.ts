import { LEAD, type Swarm } from '../../core/index.js'
import { title, type Task } from '../../lib/task.js'

/** Whether a member can change files, now or once its plan is approved. */
export function canEdit(swarm: Swarm, name: string): boolean {
  const { mode, spec } = swarm.members.get(name)
  const edits = (tool: string): boolean =>
    tool === 'Bash' || swarm.tools.list().some((each) => each.name === tool && each.access === 'edit')
  return mode !== 'readOnly' && (spec.tools?.some(edits) ?? true)
}

/** Whether a member may take a task that nobody gave it. */
export const mayTake = (swarm: Swarm, name: string, task: Task): boolean =>
  !task.needsEditor || name === LEAD || canEdit(swarm, name)

/**
 * Call before `by` gives a task to `owner`, who may be itself. Work goes to a member that can't change files only if
 * the lead knows, so this throws, or tells the lead. It returns what `by` should know.
 */
export function vetOwner(swarm: Swarm, task: Task, owner: string, by: string): string | undefined {
  if (owner === task.owner || owner === LEAD || canEdit(swarm, owner)) return undefined
  const fact = `${owner} can not change files`
  if (by === LEAD) return `${fact}. If the task needs that, give it to another member.`
  if (task.needsEditor)
    throw new Error(`Task ${task.id} was meant for a member that edits, and ${fact}. Only the lead can hand it over.`)
  // With the builders gone, what is left is likely theirs, so this can't wait for the lead's next turn.
  const isUrgent = swarm.members.list().some(({ name, state }) => state === 'failed' && canEdit(swarm, name))
  const text = `${title(task)} went to ${owner}, who can not change files. If it needs that, give it another owner with TaskUpdate.`
  void swarm.send({ to: LEAD, text: `Note: ${text}`, ...(!isUrgent && { delivery: 'silent' }) }).catch(() => {})
  return by === owner ? 'You can not change files. If it needs that, give it back: set it to pending.' : `${fact}.`
}
