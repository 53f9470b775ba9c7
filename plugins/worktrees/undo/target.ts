import { SwarmError } from '../../../core/index.js'
import type { LandingRecord } from '../../../lib/landings.js'
import { isAncestor, type Git } from '../git.js'
import { landingsOn, type Landed } from '../history.js'
import { landingsOf, type Sides } from '../taken.js'

const MAX_LISTED = 20
const MIN_ID_CHARS = 7

type Named = Pick<LandingRecord, 'id' | 'commit' | 'task' | 'subject'>

export const refusal = (text: string): SwarmError => new SwarmError('NOT_UNDONE', text)

/** What `swarm undo` takes for it. */
export const nameOf = ({ task, commit }: Named): string => task ?? commit.slice(0, 12)

/** The newest landing of a task, or the one whose id or commit starts with `name`. */
export function named<Each extends Named>(landings: Each[], name: string): Each | undefined {
  const isId = ({ id, commit }: Named): boolean =>
    name.length >= MIN_ID_CHARS && [id, commit].some((each) => each.startsWith(name.toLowerCase()))
  return landings.findLast(({ task }) => task === name) ?? landings.findLast(isId)
}

export interface Search {
  sides: Sides
  records: LandingRecord[]
  /** The status of the task with that id, if the list has one. */
  taskStatus: string | undefined
}

/** The landing that `name` means, and those after it. Throws, with what to do instead, if it can't be undone. */
export async function findTarget(
  git: Git,
  name: string,
  { sides, records, taskStatus }: Search,
): Promise<{ target: Landed; later: Landed[] }> {
  const landings = await landingsOn(git, sides.base, sides.tip)
  // A record outlasts the landing's place on `all`, and knows the commit that it had before a rebuild.
  const record = named(records, name)
  const target = record ? landings.find(({ id }) => id === record.id) : named(landings, name)
  const known = target ?? record ?? named(await landingsOn(git, undefined, sides.base), name)
  if (!known) throw unknown(name, taskStatus, landings)

  const { subject, commit } = known
  const short = commit.slice(0, 12)
  if (target?.undoneBy || record?.undoneAt)
    throw refusal(`"${subject}" is already undone. To have it after all: git cherry-pick -m1 ${short}`)
  const revert = `To take it out of your branch: git revert -m1 ${short}`
  if (await isAncestor(git, commit, sides.head)) throw refusal(`You have already merged "${subject}". ${revert}`)
  if (!target)
    throw refusal(`"${subject}" is no longer on the team's branch: you have taken it, or it was set aside. ${revert}`)
  const { open } = await landingsOf(git, sides)
  if (!open.some(({ id }) => id === commit))
    throw refusal(`You have already merged "${subject}", as a commit of your own. ${revert}`)
  return { target, later: landings.slice(landings.indexOf(target) + 1).filter(({ undoneBy }) => !undoneBy) }
}

function unknown(name: string, taskStatus: string | undefined, landings: Landed[]): SwarmError {
  const standing = landings.filter(({ undoneBy }) => !undoneBy).slice(-MAX_LISTED)
  const choices =
    standing.length > 0 ? `The latest landings are:${listed(standing)}` : 'No landed work awaits your merge.'
  if (!taskStatus)
    return new SwarmError(
      'UNKNOWN_TASK',
      `There is no task or landing ${JSON.stringify(name.slice(0, 50))}. ${choices}`,
    )
  const why =
    taskStatus === 'completed'
      ? 'It changed no file, or its owner worked in your checkout, where `git diff` shows the changes.'
      : `It is ${taskStatus.replace('_', ' ')}. To call it off, tell the lead: swarm send team-lead "Drop task ${name}"`
  return refusal(`Task ${name} has landed nothing. ${why}\n${choices}`)
}

/** A line for each, to follow a colon. */
export const listed = (landings: Landed[]): string =>
  landings.map((landing) => `\n- ${landing.subject} (swarm undo ${nameOf(landing)})`).join('')
