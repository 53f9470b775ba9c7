import * as z from 'zod'
import { options } from '../../core/index.js'
import type { Board } from './board.js'

export const taskId = z.union([z.string(), z.int()]).transform(String)

const declaredTask = options({
  subject: z.string().min(1),
  description: z.string().optional(),
  owner: z.string().optional(),
  /** Tasks of this list, by their place in it: "1" is the first. */
  blockedBy: z.array(taskId).default([]),
  /** Replaces the list's own `verify`. */
  verify: z.string().min(1).optional(),
})
export type DeclaredTask = z.output<typeof declaredTask>

export const declaredTasks = z.array(declaredTask).superRefine((tasks, context) => {
  const problem = (index: number, message: string): void =>
    context.addIssue({ code: 'custom', path: [index, 'blockedBy'], message })
  const waits = tasks.map(({ blockedBy }, index) => {
    const unknown = blockedBy.filter((id) => !/^[1-9]\d*$/.test(id) || Number(id) > tasks.length)
    if (unknown.length > 0)
      problem(index, `There is no task ${unknown.join(', ')}. Ids go from "1" to "${tasks.length}".`)
    return new Set(blockedBy.filter((id) => !unknown.includes(id)).map((id) => Number(id) - 1))
  })
  const dependents = tasks.map((): number[] => [])
  for (const [index, blockers] of waits.entries()) for (const blocker of blockers) dependents[blocker]?.push(index)
  const doable = waits.flatMap(({ size }, index) => (size === 0 ? index : []))
  for (const done of doable)
    for (const next of dependents[done] ?? [])
      if (waits[next]?.delete(done) && waits[next].size === 0) doable.push(next)
  const stuck = waits.flatMap(({ size }, index) => (size > 0 ? index : []))
  if (stuck[0] !== undefined)
    problem(
      stuck[0],
      `A cycle blocks task ${stuck
        .slice(0, 20)
        .map((index) => index + 1)
        .join(', ')} for ever.`,
    )
})

/** A config's task is known by its subject, so that the list can be edited between runs. */
export function keysOf(tasks: DeclaredTask[]): string[] {
  const seen = new Map<string, number>()
  return tasks.map(({ subject }) => `${seen.set(subject, (seen.get(subject) ?? 0) + 1).get(subject)} ${subject}`)
}

/** Adds those of the config's tasks that the board has never had. */
export function addDeclared(board: Board, tasks: DeclaredTask[], nameOf: (owner: string) => string): void {
  const known = board.declared()
  const keys = keysOf(tasks)
  let next = board.nextId
  const ids = keys.map((key) => known.get(key)?.id ?? String(next++))
  for (const [index, { subject, description, owner, blockedBy }] of tasks.entries()) {
    if (known.has(keys[index])) continue
    const blockers = blockedBy.flatMap((place) => ids[Number(place) - 1] ?? [])
    board.add({ subject, description, owner: owner && nameOf(owner), blockedBy: blockers, declared: keys[index] })
  }
}
