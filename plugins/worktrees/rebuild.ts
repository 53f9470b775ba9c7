import { TRAILER } from '../../lib/landings.js'
import { isAncestor, isOurs, type Git } from './git.js'
import type { News } from './news.js'
import { replay } from './replay.js'
import { landingsOf, valuesOf, withoutUndone, type Landing, type Landings, type Sides } from './taken.js'
import type { Taking } from './takings.js'

export interface Rebuilt extends News {
  /** The new end of `all`. */
  commit: string
  /** The landings that are not in it because `head` has them, oldest first. */
  taken: string[]
}

/** Works out `all` on the user's last commit. `left` is what commits that the user no longer has had taken. */
export async function rebuild(git: Git, sides: Sides, left: Taking[]): Promise<Rebuilt> {
  const { base, tip, head } = sides
  const news: News = { restored: [], strays: [], conflicts: [], files: [], edited: [] }
  const isMerged = await isAncestor(git, tip, head)
  if (!isMerged && (await isAncestor(git, base, head)) && (await isAncestor(git, head, tip)))
    return { ...news, commit: tip, taken: await landedIn(git, base, head) }

  const former = new Set(left.flatMap(({ landings }) => landings))
  const isFormer = ({ id }: Landing): boolean => former.has(id)
  const found = isMerged ? { open: [], taken: [], edited: [] } : await landingsOf(git, sides, left)
  const { open, edited } = found
  const { carried, strays } = await withoutStrays(git, stillWanted(found), left, head)
  const { commit, empty, conflicts, files } = await replay(git, sides, carried)

  const lacking = new Set(open.filter((landing) => !empty.includes(landing)).map(({ id }) => id))
  const taken = [...new Set([...former, ...(await landedIn(git, base, tip))])].filter((id) => !lacking.has(id))
  const restored = carried.filter(
    (landing) => isFormer(landing) && lacking.has(landing.id) && !conflicts.includes(landing),
  )
  return { commit, taken, restored, strays, conflicts, files, edited }
}

/** An undone landing is not replayed. It would be back if a conflict ended the replay before its undo, or if that seemed taken. */
function stillWanted({ open, taken }: Landings): Landing[] {
  const undos = taken.filter((landing) => valuesOf(landing, TRAILER.undoes).length > 0)
  return withoutUndone([...open, ...undos]).filter((landing) => open.includes(landing))
}

/** Work that was once taken comes back only on its own line of history. An old release branch should not gain all that was merged since. */
export async function withoutStrays(
  git: Git,
  open: Landing[],
  left: Taking[],
  head: string,
): Promise<Record<'carried' | 'strays', Landing[]>> {
  if (!left[0] || (await isAncestor(git, left[0].base, head))) return { carried: open, strays: [] }
  const former = new Set(left.flatMap(({ landings }) => landings))
  return { carried: open.filter(({ id }) => !former.has(id)), strays: open.filter(({ id }) => former.has(id)) }
}

/** Oldest first. Commits before the team's first are the user's own history, to which they have moved `all`. */
async function landedIn(git: Git, base: string, tip: string): Promise<string[]> {
  const log = await git('log', '--first-parent', '--reverse', '--format=%H %ce', tip, `^${base}`, '--')
  const commits = log.split('\n').map((line) => line.split(' '))
  const first = commits.findIndex(([, email]) => isOurs(email))
  return first < 0 ? [] : commits.slice(first).flatMap(([id]) => id ?? [])
}
