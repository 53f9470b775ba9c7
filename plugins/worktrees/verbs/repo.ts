import fs from 'node:fs'
import { join } from 'node:path'
import { SwarmError, type StoredTeam } from '../../../core/index.js'
import { ALL, placesOf, type Places } from '../../../lib/worktree-places.js'
import { AllBranch } from '../all-branch.js'
import { commitOf, gitAsUser, gitIn, type Git } from '../git.js'
import { foreground, note } from './terminal.js'

/** A team's branches and worktrees, as a verb finds them. The team need not be running. */
export interface Repo {
  team: StoredTeam
  places: Places
  /** Git in the user's checkout, with their name, settings and hooks. */
  user: Git
  /** Git in the same checkout, with none of those. */
  git: Git
  all: AllBranch
  /** Where `all` was when the repo was opened. */
  tip: string
  /** The members that have a worktree or a branch. */
  names: string[]
}

/** A file that `swarm clean` leaves, to tell a team whose branches it removed from one that never had any. */
export const cleanedMark = ({ paths }: StoredTeam): string => join(paths.team, 'cleaned')

export async function openRepo(team: StoredTeam): Promise<Repo> {
  const places = placesOf(fs, team.name, team.paths)
  const { repo, folder, branch } = places
  const git = gitIn(foreground, repo ?? team.paths.root, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })
  const tip = repo && (await git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch(ALL)}`))
  if (repo && !tip && (await commitOf(git, places.base)))
    throw new SwarmError(
      'NO_WORK',
      `The branch ${branch(ALL)} was deleted. The next \`swarm up\` makes it again from your last commit, and says where its old landings are.`,
    )
  if (repo && !tip && fs.existsSync(cleanedMark(team)))
    throw new SwarmError(
      'CLEANED',
      `Team ${team.name} has no work left to take: you took it, and \`swarm clean\` has removed its branches.`,
    )
  if (!repo || !tip)
    throw new SwarmError(
      'NO_WORK',
      `Team ${team.name} has no work on a branch: none of its members has worked in a worktree.`,
    )
  const branches = await git('for-each-ref', '--format=%(refname:lstrip=4)', `refs/heads/${branch('')}`)
  const found = new Set([...(fs.existsSync(folder) ? fs.readdirSync(folder) : []), ...branches.split('\n')])
  // What was set aside has a dot in its name, which no member has.
  const names = [...found].filter((name) => name && name !== ALL && !name.includes('.'))
  const all = new AllBranch(git, places, async (text) => note(text))
  return { team, places, user: gitAsUser(foreground, repo), git, all, tip, names }
}

/** For `catch`, in a verb that only shows work: after `swarm clean` there is none, which is no error. */
export function unlessCleaned(error: unknown): undefined {
  if (!(error instanceof SwarmError && error.code === 'CLEANED')) throw error
  return void note(error.message)
}
