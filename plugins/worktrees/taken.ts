import { TRAILER } from '../../lib/landings.js'
import { applied, treeOf } from './applied.js'
import { changesIn, type Change } from './changes.js'
import type { Git } from './git.js'
import { editedCopies } from './likeness.js'
import { entriesOf } from './staging.js'
import type { Taking } from './takings.js'

// A squash, rebase or cherry-pick leaves no link to what it took. So that is told from the user's commits themselves.

/** `base` is the user's commit that `all` is built on, `tip` is the end of `all`, and `head` is the user's last commit. */
export type Sides = Record<'base' | 'tip' | 'head', string>

/** A commit on the first-parent line of `all`. */
export type Landing = Change

/** The landings that are no ancestors of the user's commit, oldest first. */
export interface Landings {
  /** Those that the user lacks. */
  open: Landing[]
  /** Those that the user has taken in another way. */
  taken: Landing[]
  /** The part of `taken` that a commit only resembles. That is a guess, so the user is told. */
  edited: Landing[]
}

/** With `left`, the landings that a former commit of the user's had taken are judged again, before the others. */
export async function landingsOf(git: Git, { base, tip, head }: Sides, left: Taking[] = []): Promise<Landings> {
  const landings: Landing[] = []
  const former = new Set(left.flatMap((taking) => taking.landings))
  for (const id of former) landings.push(...(await changesIn(git, '-1', '--first-parent', id, `^${head}`)))
  landings.push(
    ...(await changesIn(git, '--first-parent', tip, `^${base}`, `^${head}`)).filter(({ id }) => !former.has(id)),
  )
  const commits = await changesIn(git, head, ...(left[0] ? [`^${left[0].base}`] : [`^${base}`, `^${tip}`]))
  const named = new Set(commits.flatMap(namedBy))
  const isUnnamed = (landing: Landing): boolean => !named.has(landing.id) && !named.has(keyOf(landing))
  const unsure = landings.some(isUnnamed) ? (await withoutCopies(git, landings, commits)).filter(isUnnamed) : []
  const alike = unsure.length > 0 ? await editedCopies(git, landings, commits) : new Set()
  const open = unsure.filter((landing) => !alike.has(landing))
  return {
    open,
    taken: landings.filter((landing) => !open.includes(landing)),
    edited: unsure.filter((landing) => alike.has(landing)),
  }
}

/** A line for each, to follow a colon. */
export const listOf = (landings: Landing[]): string => landings.map(({ subject }) => `\n- ${subject}`).join('')

/** The values of a trailer, wherever they are: a squash on a forge joins the messages of several commits. */
export const valuesOf = ({ message }: Change, trailer: string): string[] =>
  message.match(new RegExp(`(?<=^${trailer}: )\\S+`, 'gm')) ?? []

/** What names a landing in the user's commits. One with no id of its own goes by its commit. */
export const keyOf = (landing: Landing): string => valuesOf(landing, TRAILER.landing).at(-1) ?? landing.id

/** The landings in a commit's trailers, and those that git's own message lists, for `merge --squash` and `cherry-pick -x`. */
const namedBy = (commit: Change): string[] => [
  ...valuesOf(commit, TRAILER.landing),
  ...(commit.message.match(/(?<=^commit )\w+(?=\n(?:Merge|Author): )|(?<=^\(cherry picked from commit )\w+/gm) ?? []),
]

/** Leaves out each undo whose landing is in the list too, and that landing. */
export function withoutUndone(landings: Landing[]): Landing[] {
  const pairs = new Set<Landing>()
  for (const undo of landings.toReversed()) {
    const target = valuesOf(undo, TRAILER.undoes).at(-1)
    const undone = target && !pairs.has(undo) && landings.find((each) => keyOf(each) === target || each.id === target)
    if (undone) pairs.add(undo).add(undone)
  }
  return landings.filter((landing) => !pairs.has(landing))
}

/** Leaves out the landings that a commit brought in unchanged, whatever came after. */
async function withoutCopies(git: Git, landings: Change[], commits: Change[]): Promise<Change[]> {
  const touched = new Set(commits.flatMap(({ paths }) => [...paths]))
  const has = async (commit: string, from: string, to: string): Promise<boolean> =>
    (await applied(git, from, to, commit)) === (await treeOf(git, commit))

  async function brings({ id, parent, paths }: Change, from: string, last: Change): Promise<boolean> {
    if (![...last.paths].some((path) => paths.has(path))) return false
    const changed = entriesOf(await git('diff', '--name-only', '-z', '--no-renames', from, last.id, '--'))
    if (!changed.every((path) => touched.has(path))) return false
    return (await has(id, from, last.id)) && !(await has(parent, from, last.id))
  }

  /** The newest commit that brought in the first so many landings together. */
  async function lastSquash(from: string): Promise<{ count: number; place: number }> {
    for (const [place, commit] of [...commits.entries()].toReversed())
      for (const [index, landing] of [...landings.entries()].toReversed())
        if (await brings(commit, from, landing)) return { count: index + 1, place }
    return { count: 0, place: 0 }
  }

  const { count, place } = await lastSquash(landings[0]?.parent ?? '')
  const open: Change[] = []
  for (const landing of landings.slice(count)) {
    let isPicked = false
    for (const commit of commits.slice(place)) isPicked ||= await brings(commit, landing.parent, landing)
    if (!isPicked) open.push(landing)
  }
  return open
}
