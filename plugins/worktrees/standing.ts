import type { Swarm } from '../../core/index.js'
import { standing } from '../../lib/services/standing.js'
import type { Places } from '../../lib/worktree-places.js'
import { commitOf, gitIn, type Git } from './git.js'

/** Members that start together share one look at the project's checkout. */
const FRESH_MS = 2000
const short = (commit: string): string => commit.slice(0, 10)

/** Tells each member its branch, and the commit that the work starts from. */
export function tellBranch(swarm: Swarm, { repo, base, branch }: Places): void {
  if (!repo) return
  const git = gitIn(swarm, repo, 'swarm')
  let last: { at: number; text: Promise<string | undefined> } | undefined
  swarm.use(standing)?.add('branch', async ({ name, worktree }) => {
    if (swarm.options.virtual) return undefined
    if (worktree) {
      const commit = await commitOf(git, base)
      return `Your git branch is ${branch(name)}${commit ? `, and the team's base commit is ${short(commit)}` : ''}.`
    }
    // A team without worktrees needs no git.
    if (!last || Date.now() - last.at > FRESH_MS) last = { at: Date.now(), text: checkout(git).catch(() => undefined) }
    return last.text
  })
}

async function checkout(git: Git): Promise<string> {
  const [commit = '', name] = (await git('rev-parse', 'HEAD', '--abbrev-ref', 'HEAD')).split('\n')
  return `The project is on ${name === 'HEAD' ? 'no git branch' : `the git branch ${name}`}, at commit ${short(commit)}.`
}
