import fs from 'node:fs'
import { SwarmError, type StoredTeam } from '../../../core/index.js'
import { storedLandings } from '../../../lib/landings.js'
import { ALL, placesOf } from '../../../lib/worktree-places.js'
import { commitOf, gitIn, type Git } from '../git.js'
import { formerLandings, landingsOn, type Landed } from '../history.js'
import { named } from '../undo/target.js'
import { foreground } from './terminal.js'

const MAX_LISTED = 20

export type TaskLanding = Pick<Landed, 'commit' | 'member' | 'subject'> & { folder: string; isUndone: boolean }

/** The newest landing of a task, or the one with that id. Git keeps its commit for a while after the user has taken it, or removed the branch. */
export async function landingOfTask(team: StoredTeam, task: string): Promise<TaskLanding> {
  const { repo: folder, branch, base } = placesOf(fs, team.name, team.paths)
  if (!folder) throw new SwarmError('NO_WORK', `No task has landed, since ${team.paths.root} is not in a git repo.`)
  const git = gitIn(foreground, folder, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })
  const records = storedLandings(team)
  const record = named(records, task)
  if (record && (await commitOf(git, record.commit)))
    return { ...record, folder, isUndone: record.undoneAt !== undefined }

  const known = await knownToGit(git, `refs/heads/${branch(ALL)}`, base)
  const found = record ? known.findLast(({ id }) => id === record.id) : named(known, task)
  if (found) return { ...found, folder, isUndone: found.undoneBy !== undefined }
  if (record)
    throw new SwarmError('NO_WORK', `Git no longer has the commit of task ${task}. \`swarm report\` lists its files.`)
  const tasks = [...new Set([...known, ...records].flatMap((each) => each.task ?? []))]
  const others = `${tasks.length > MAX_LISTED ? 'The last that have' : 'These have'}: ${tasks.slice(-MAX_LISTED).join(', ')}.`
  throw new SwarmError(
    'NO_WORK',
    `No work has landed for task "${task}". ${tasks.length > 0 ? others : 'None has for any task.'} \`swarm tasks\` lists the tasks.`,
  )
}

/** For landings with no record: those that `all` has, after those that its reflog says it once had. */
async function knownToGit(git: Git, all: string, base: string): Promise<Landed[]> {
  const tip = await commitOf(git, all)
  if (!tip) return []
  return [...(await formerLandings(git, all)), ...(await landingsOn(git, await commitOf(git, base), tip))]
}
