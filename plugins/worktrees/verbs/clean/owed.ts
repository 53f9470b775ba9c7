import type { Places } from '../../../../lib/worktree-places.js'
import { applied, treeOf } from '../../applied.js'
import { commitOf, isAncestor, type Git } from '../../git.js'
import { landingsOf, withoutUndone, type Landing } from '../../taken.js'
import { leftBehind } from '../../takings.js'

/** Only so many branches are searched for copies. A true merge is found in any. */
const MAX_BRANCHES = 20

/** Tells which work no branch of the user's has. A detached HEAD does not count: the user may only be looking. */
export interface Ledger {
  /** The landings on `all` that the user lacks. An edited copy is a guess, so its original is among them. */
  owed: Landing[]
  /** Whether nothing is lost with this commit, since its work is on a branch of the user's or on `all`. */
  isSpare(commit: string): Promise<boolean>
  /** The commit that the commit's own work starts from. */
  startOf(commit: string): Promise<string | undefined>
}

/** `former` are commits that were once on `all`. */
export async function openLedger(git: Git, places: Places, tip: string | undefined, former: string[]): Promise<Ledger> {
  const branches = await userBranches(git)
  const bases = (await git.attempt('rev-list', '-g', '-n200', places.base, '--'))?.match(/\w+/g) ?? []
  const base = await commitOf(git, places.base)
  const recent = branches.slice(0, MAX_BRANCHES)
  const own = [...recent, ...bases, ...(base ? [base] : [])]
  const forkOf = (commit: string, others: string[]) => git.attempt('merge-base', commit, ...new Set(others))
  const isMerged = async (commit: string): Promise<boolean> => (await userBranches(git, commit)).length > 0
  const dateOf = async (commit: string): Promise<number> => Number(await git('log', '-1', '--format=%ct', commit, '--'))

  /** The commits from `from` to `to` that none of `heads` has. With `notes`, also those that were taken and left again. */
  async function lacking(from: string, to: string, heads: string[], notes?: string): Promise<Landing[]> {
    let owed: Landing[] | undefined
    const since = await dateOf(from)
    for (const head of heads.length > 0 ? heads : [from]) {
      if (owed && (await dateOf(head)) < since) continue
      const sides = { base: from, tip: to, head }
      const left = notes ? (await leftBehind(git, notes, sides)).takings : []
      if (left.length === 0 && (await applied(git, from, to, head)) === (await treeOf(git, head))) return []
      const { open, edited } = await landingsOf(git, sides, left)
      const lacks = withoutUndone([...open, ...edited])
      owed = owed?.filter(({ id }) => lacks.some((landing) => landing.id === id)) ?? lacks
      if (owed.length === 0) break
    }
    return owed ?? []
  }

  const startOf = (commit: string) => forkOf(commit, [...own, ...former, ...(tip ? [tip] : [])])

  async function isSpare(commit: string): Promise<boolean> {
    if (await isMerged(commit)) return true
    const heads = [...recent, ...(tip ? [tip] : [])]
    const start = await startOf(commit)
    if (!start || (start !== commit && (await lacking(start, commit, heads)).length > 0)) return false
    if (tip && (await isAncestor(git, start, tip))) return true
    const root = await forkOf(start, own)
    return root !== undefined && (root === start || (await lacking(root, start, heads)).length === 0)
  }

  async function owedOn(all: string): Promise<Landing[]> {
    if (await isMerged(all)) return []
    // The base is no guide once the user has moved `all` off it.
    const from = (await forkOf(all, base ? [base] : own)) ?? (await git('rev-list', '-1', '--max-parents=0', all, '--'))
    return lacking(from, all, recent, places.taken)
  }

  return { owed: tip ? await owedOn(tip) : [], isSpare, startOf }
}

/** The ends of the user's branches: the one checked out, then the newest first. */
async function userBranches(git: Git, containing?: string): Promise<string[]> {
  const how = ['--format=%(objectname) %(refname)', '--sort=-committerdate', '--sort=-HEAD']
  const only = containing ? [`--contains=${containing}`] : []
  const lines = (await git('for-each-ref', ...how, ...only, 'refs/heads', 'refs/remotes')).split('\n')
  const theirs = lines.filter((line) => line && !/ refs\/(heads|remotes\/[^/]+)\/swarm\/[^/]+\//.test(line))
  return [...new Set(theirs.flatMap((line) => line.split(' ', 1)))]
}
