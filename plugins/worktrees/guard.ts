import { dirname, join, relative } from 'node:path'
import {
  isInside,
  SwarmError,
  type MemberSpec,
  type PermissionRequest,
  type Swarm,
  type Verdict,
} from '../../core/index.js'
import { checkBranches } from './branches.js'
import { gitIn } from './git.js'
import { ALL, type Places } from '../../lib/worktree-places.js'

export async function checkRepo(swarm: Swarm, { repo, branch }: Places): Promise<string> {
  if (!repo)
    throw new SwarmError(
      'CONFIG',
      `Worktrees need a git repo, and ${swarm.paths.root} is in none. Run \`git init\` and commit, or remove \`worktree: true\`.`,
    )
  const git = gitIn(swarm, repo, 'swarm')
  await git('rev-parse', '--git-dir')
  if (!(await git.attempt('rev-parse', '-q', '--verify', 'HEAD')))
    throw new SwarmError('CONFIG', `Worktrees start from a commit, and ${repo} has none. Make a first commit.`)
  // Git may fail on what a crash left, which only a host that holds the team's lock may clear. Each landing checks again.
  await checkBranches(git, branch(ALL)).catch((error: SwarmError) => {
    if (error.code !== 'GIT') throw error
  })
  return repo
}

/** Moves a member's folder and workspace from the user's checkout to its worktree. */
export function inWorktree(spec: MemberSpec, repo: string, worktreePath: string): MemberSpec {
  if (!isInside(repo, spec.cwd))
    throw new SwarmError('CONFIG', `Its cwd, ${spec.cwd}, is outside the repo, so it can have no worktree.`)
  const move = (path: string): string => (isInside(repo, path) ? join(worktreePath, relative(repo, path)) : path)
  return { ...spec, worktreePath, cwd: move(spec.cwd), roots: { ...spec.roots, write: spec.roots.write.map(move) } }
}

/** The places as a member sees them. On a node, its first root is that node's clone. */
export function placesFor({ members }: Swarm, places: Places, name: string): Places {
  if (!members.list().some((member) => member.name === name && member.node)) return places
  const { roots, worktreePath } = members.get(name).spec
  const folder = dirname(worktreePath ?? places.worktree(name))
  return { ...places, repo: roots.read[0], folder, worktree: (member) => join(folder, member) }
}

/** An edit in a checkout that is not the member's own is refused, with the path that was meant. */
export function wrongCheckout(
  { repo, folder, worktree }: Places,
  { paths, cwd, workerName }: PermissionRequest,
): Verdict | undefined {
  if (!repo) return undefined
  const own = isInside(worktree(workerName), cwd) ? worktree(workerName) : repo
  for (const path of paths) {
    const other = isInside(folder, path)
      ? worktree(relative(folder, path).split('/')[0] ?? ALL)
      : isInside(repo, path)
        ? repo
        : own
    if (other !== own)
      return {
        behavior: 'deny',
        reason: `${path} is not in your checkout. Yours is ${join(own, relative(other, path))}`,
      }
  }
  return undefined
}
