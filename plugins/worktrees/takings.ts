import { commitOf, isAncestor, type Git } from './git.js'

// The user may leave a commit that took landings: they only looked at it, or reset their merge away.
// So what was taken is noted, in a stack of commits that also keep it from `git gc`.

/** Landings that were made on `base`, and left `all` because the user's commit `head` had them. */
export interface Taking {
  base: string
  head: string
  landings: string[]
}

/** What `head` has left behind of the stack at `ref`. */
export interface Left {
  /** Oldest first. */
  takings: Taking[]
  /** The top of the stack, and the first entry that still holds. */
  top: string | undefined
  rest: string | undefined
}

const NONE = '-'

/** Each entry's `head` descends from those below it, so the search ends at the first that the user still has. */
export async function leftBehind(git: Git, ref: string, { tip, head }: Record<'tip' | 'head', string>): Promise<Left> {
  const top = await commitOf(git, ref)
  const takings: Taking[] = []
  let rest = top
  while (rest) {
    const [below, base = '', taker = '', ...landings] = (await git('log', '-1', '--format=%b', rest, '--')).split(/\s+/)
    if (await isAncestor(git, taker, head)) break
    // Otherwise the user has taken it off `all` too.
    if (await isAncestor(git, taker, tip)) takings.unshift({ base, head: taker, landings })
    rest = below === NONE ? undefined : below
  }
  return { takings, top, rest }
}

/** Gives the new top of the stack. `keep` are commits whose history holds the landings. */
export function push(git: Git, below: string | undefined, taking: Taking, keep: string[]): Promise<string> {
  const { base, head, landings } = taking
  const parents = [...new Set([head, ...keep])].flatMap((parent) => ['-p', parent])
  const lines = ['Taken landings', below ?? NONE, base, head, ...landings].flatMap((line) => ['-m', line])
  return git('commit-tree', `${head}^{tree}`, ...parents, ...lines)
}
