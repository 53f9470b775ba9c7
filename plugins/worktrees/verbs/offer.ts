import { SwarmError } from '../../../core/index.js'
import { ALL } from '../../../lib/worktree-places.js'
import { commitOf, isAncestor } from '../git.js'
import { withoutBranched, type Branched } from '../holdings.js'
import { withoutStrays } from '../rebuild.js'
import { replay } from '../replay.js'
import { landingsOf, listOf, withoutUndone, type Landing } from '../taken.js'
import { leftBehind } from '../takings.js'
import type { Repo } from './repo.js'
import { note } from './terminal.js'

/** The team's landings that the user lacks, and nothing else. */
export interface Offer {
  /** What to merge: the branch `all` if it brings no more than those, or else a commit with copies of them on the user's last. */
  source: string
  /** Present if `source` holds copies: the landings, oldest first. */
  copied?: Landing[]
  /** The first of them that conflicts with the user's commit, and all after it. They are not in `source`. */
  conflicts: Landing[]
  /** The landings left out because the user seems to have an edited copy. */
  edited: Landing[]
  /** The landings left out because a branch from `swarm merge --branch` has them. */
  branched: Branched[]
  /** The commit that the work goes on: the user's last, or the end of `stackedOn`. */
  head: string
  /** One of those branches, if the work applies only on top of it. */
  stackedOn?: string
  /** The landings in `source` that `head` lacks, oldest first. Absent if git is too old to tell. */
  open?: Landing[]
}

/** Makes only objects: no ref, index or file changes. */
export async function offerOf(repo: Repo): Promise<Offer> {
  const head = await commitOf(repo.git, 'HEAD')
  if (!head) throw new SwarmError('NO_COMMIT', 'Your branch has no commit yet. Commit, or switch to another branch.')
  const offer = await offerOn(repo, head)
  for (const { branch } of offer.conflicts.length > 0 ? offer.branched.toReversed() : []) {
    const stacked = await offerOn(repo, await repo.git('rev-parse', `refs/heads/${branch}`))
    if (stacked.conflicts.length === 0) return { ...stacked, stackedOn: branch }
  }
  return offer
}

async function offerOn({ git, all, tip, places }: Repo, head: string): Promise<Offer> {
  const whole: Offer = { source: places.branch(ALL), conflicts: [], edited: [], branched: [], head }
  if (await isAncestor(git, tip, head)) return { ...whole, open: [] }

  const sides = { base: await all.base(tip, head), tip, head }
  const isBaseKept = await isAncestor(git, sides.base, head)
  const { takings: left } = await leftBehind(git, places.taken, sides)
  const landings = await landingsOf(git, sides, left).catch((error: unknown) => {
    // An old git can't tell what was taken, but it can still make a plain merge.
    if (isBaseKept && error instanceof SwarmError && error.code === 'OLD_GIT') return undefined
    throw error
  })
  if (!landings) return whole
  const { open, branched } = await withoutBranched(git, places, sides, left, landings.open)
  if (isBaseKept && landings.taken.length + branched.length === 0) return { ...whole, open }

  const { carried, strays } = await withoutStrays(git, open, left, head)
  if (strays.length > 0)
    note(`This work was made for, and merged into, another branch than yours, so it is left out:${listOf(strays)}`)
  const { commit, conflicts } = await replay(git, sides, carried)
  return { source: commit, copied: carried, open: carried, conflicts, edited: landings.edited, branched, head }
}

const idsOf = (landings: Landing[]): string => landings.map(({ id }) => id.slice(0, 12)).join(' ')

/** Names the landings that are left out for a reason which the user may not expect. */
export function noteEdited({ edited, branched }: Offer): void {
  for (const { branch, landings } of branched)
    note(
      `The branch ${branch} has this landed work, so it is left out:${listOf(withoutUndone(landings))}\nAny later work was made and checked on top of it. To add to that branch, switch to it and run \`swarm merge\`.`,
    )
  if (edited.length > 0)
    note(
      `Your branch has an edited copy of this landed work, so it is left out:${listOf(edited)}\nTo see the original: git show --first-parent ${idsOf(edited)}`,
    )
}

export const conflictsOf = ({ conflicts }: Offer): string =>
  `This landed work conflicts with your branch, or came after work that does:${listOf(conflicts)}\nTo see it: git show --first-parent ${idsOf(conflicts)}`

/** A merge of `all` would bring back what the user has removed or already has, so the advice is a cherry-pick. */
export const pickAdvice = ({ copied = [] }: Offer): string =>
  `To resolve it yourself: git cherry-pick -m1 ${idsOf(copied)}`
