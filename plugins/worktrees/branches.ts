import { dirname } from 'node:path'
import { SwarmError } from '../../core/index.js'
import type { Git } from './git.js'

/** Throws if the user's own branches or checkouts keep git from making or moving the branch `all`. */
export async function checkBranches(repo: Git, all: string): Promise<void> {
  for (let name = dirname(all); name !== '.'; name = dirname(name))
    if (await repo.attempt('show-ref', '--verify', `refs/heads/${name}`))
      throw new SwarmError(
        'CONFIG',
        `Git can't make the branch ${all} while a branch is named "${name}". Rename it: git branch -m ${name} ${name.replaceAll('/', '-')}-work`,
      )
  const checkouts = (await repo('worktree', 'list', '--porcelain')).split('\n\n').map((entry) => entry.split('\n'))
  const folder = checkouts.find((lines) => lines.includes(`branch refs/heads/${all}`))?.[0]?.slice('worktree '.length)
  if (folder)
    throw new SwarmError(
      'CONFIG',
      `Work can't land on ${all} while that branch is checked out in ${folder}. Switch to another branch there, or keep its files with \`git checkout --detach\`.`,
    )
}

/** Keeps a commit that is about to lose its last name. */
export const save = (git: Git, commit: string): Promise<string> =>
  git('update-ref', `refs/swarm/saved/${commit.slice(0, 12)}`, commit)
