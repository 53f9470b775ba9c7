import { basename, dirname, join, relative } from 'node:path'
import type { FileSystem, Swarm } from '../core/index.js'

/** The name of the branch, and of the checkout, that hold all landed work. No member can have it. */
export const ALL = 'all'

export interface Places {
  /** The top of the user's checkout, which may be above the project root. Absent outside a repo. */
  repo: string | undefined
  /** Holds the team's worktrees. */
  folder: string
  worktree(name: string): string
  /** The project root's place in a worktree. */
  projectIn(name: string): string
  branch(name: string): string
  /** The ref of the user's commit that `all` is built on. */
  base: string
  /** The ref that notes which landings the user's commits have taken. */
  taken: string
  /** The ref that notes a branch made by `swarm merge --branch`. */
  branched(name: string): string
  /** The ref of the last commit of `all` that a member got or made. */
  brought(name: string): string
}

export function placesOf(fs: FileSystem, team: string, { root, home, project }: Swarm['paths']): Places {
  let repo: string | undefined = root
  while (repo && !fs.existsSync(join(repo, '.git'))) repo = repo === dirname(repo) ? undefined : dirname(repo)
  const folder = join(home, 'worktrees', basename(project), team)
  return {
    repo,
    folder,
    worktree: (name) => join(folder, name),
    projectIn: (name) => join(folder, name, relative(repo ?? '', root)),
    branch: (name) => `swarm/${team}/${name}`,
    base: `refs/swarm/base/${team}`,
    taken: `refs/swarm/taken/${team}`,
    branched: (name) => `refs/swarm/branched/${team}/${name}`,
    brought: (name) => `refs/swarm/brought/${team}/${name}`,
  }
}
