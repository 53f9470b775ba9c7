import type { Places } from '../../lib/worktree-places.js'
import type { AllBranch } from './all-branch.js'
import { changesIn } from './changes.js'
import { commitOf, isAncestor, type Git } from './git.js'
import { landingsOf, withoutUndone, type Landing, type Sides } from './taken.js'
import { leftBehind, type Taking } from './takings.js'

/** Landings that the user's checkout lacks, and a branch from `swarm merge --branch` has. */
export interface Branched {
  branch: string
  landings: Landing[]
}

/** Which landings the user has. Each list is oldest first, and `keyOf` gives a landing's id in the record. */
export interface Holdings {
  /** What still awaits merging. A landing and its undo, of which the user has neither, are in no list. */
  open: Landing[]
  /** What the user's last commit has: merged, squashed, picked or edited. */
  taken: Landing[]
  /** The part of `taken` that is a guess, since a commit only resembles it. */
  edited: Landing[]
  branched: Branched[]
}

/** Judges the landings on `all`, and those that are due to come back to it. No ref, index or file changes. */
export async function holdingsOf(repo: { git: Git; all: AllBranch; tip: string; places: Places }): Promise<Holdings> {
  const { git, all, tip, places } = repo
  const head = (await commitOf(git, 'HEAD')) ?? (await all.base(tip, tip))
  const sides = { base: await all.base(tip, head), tip, head }
  const landed = await changesIn(git, '--first-parent', tip, `^${sides.base}`)
  if (await isAncestor(git, tip, head)) return { open: [], taken: landed, edited: [], branched: [] }
  const { takings: left } = await leftBehind(git, places.taken, sides)
  const { open: lacking, edited } = await landingsOf(git, sides, left)
  const { open, branched } = await withoutBranched(git, places, sides, left, lacking)
  const ids = new Set(lacking.map(({ id }) => id))
  return { open: withoutUndone(open), taken: landed.filter(({ id }) => !ids.has(id)), edited, branched }
}

/** Notes a branch that has taken landings. The note is named for its commit, so that it outlasts a new use of the name. */
export async function noteBranch(git: Git, places: Places, branch: string): Promise<void> {
  const made = await git('rev-parse', `refs/heads/${branch}`)
  await git('update-ref', places.branched(`${made}/${branch}`), made)
}

/** The branch itself is judged each time. So work is open again as soon as the branch is deleted, or loses it. */
export async function withoutBranched(
  git: Git,
  places: Places,
  sides: Sides,
  left: Taking[],
  lacking: Landing[],
): Promise<{ open: Landing[]; branched: Branched[] }> {
  let open = lacking
  const branched: Branched[] = []
  for (const branch of open.length > 0 ? await madeBranches(git, places, sides.head) : []) {
    const there = await landingsOf(git, { ...sides, head: `refs/heads/${branch}` }, left)
    const missing = new Set([...there.open, ...there.edited].map(({ id }) => id))
    const landings = open.filter(({ id }) => !missing.has(id))
    if (landings.length > 0) branched.push({ branch, landings })
    open = open.filter(({ id }) => missing.has(id))
  }
  return { open, branched }
}

/** The noted branches that still exist, by their names now, and that `head` has not merged. Oldest first. */
async function madeBranches(git: Git, places: Places, head: string): Promise<string[]> {
  const refs = async (...args: string[]): Promise<string[]> =>
    (await git('for-each-ref', '--format=%(refname)', ...args)).split('\n').filter(Boolean)
  const branches = async (filter: string): Promise<string[]> =>
    (await refs(filter, 'refs/heads/'))
      .map((ref) => ref.slice('refs/heads/'.length))
      .filter((name) => !name.startsWith('swarm/'))
  const notes = await refs('--sort=committerdate', places.branched(''))
  if (notes.length === 0) return []
  const unmerged = new Set(await branches(`--no-merged=${head}`))
  const found = new Set<string>()
  for (const note of notes) {
    const name = note.slice(places.branched('').length).replace(/^\w+\//, '')
    if (unmerged.has(name)) found.add(name)
    else if (!(await isAncestor(git, note, head))) {
      const [renamed] = await branches(`--contains=${note}`)
      if (renamed) found.add(renamed)
    }
  }
  return [...found]
}
