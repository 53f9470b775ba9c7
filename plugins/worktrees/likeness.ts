import type { Change } from './changes.js'
import type { Git } from './git.js'

// Finds the landings that the user edited before committing them, by the lines that both sides add.

const MAX_PATHS = 500
const WHOLE_FILES = '--unified=1000000'

/** What a commit did. Each line starts with its file's header, so that it matches only in that file. */
interface Marks {
  /** Lines that the file did not have before. A deleted file, or a new version of a binary one, counts as one line. */
  added: Set<string>
  removed: Set<string>
  /** The words of each new file. */
  created: Map<string, Set<string>>
}

/** A commit is a copy of a landing if it adds half of that landing's own lines, or one of its new files with half of the words. */
export async function editedCopies(git: Git, landings: Change[], commits: Change[]): Promise<Set<Change>> {
  const copied = new Set<Change>()
  const landed = new Set(landings.flatMap(({ paths }) => [...paths]))
  // What a merge brings in is in the commits that it merges.
  const candidates = commits.filter(({ isMerge, paths }) => !isMerge && [...paths].some((path) => landed.has(path)))
  if (candidates.length === 0) return copied

  const newestFirst = new Map<Change, Marks>()
  for (const landing of landings.toReversed()) newestFirst.set(landing, await marksOf(git, landing, []))
  dropSharedLines([...newestFirst.values()])

  for (const commit of candidates) {
    const paths = [...commit.paths].filter((path) => landed.has(path))
    const made = await marksOf(git, commit, paths.length > MAX_PATHS ? [] : paths)
    for (const [landing, marks] of newestFirst) {
      if (!resembles(made, marks)) continue
      copied.add(landing)
      // A squash lacks the lines of one landing that a later one replaced.
      for (const line of marks.removed) made.added.add(line)
    }
  }
  return copied
}

function resembles(made: Marks, landing: Marks): boolean {
  const isCopied = ([file, words]: [string, Set<string>]): boolean => {
    const copy = made.created.get(file)
    return copy !== undefined && hasHalfOf(copy, words)
  }
  return hasHalfOf(made.added, landing.added) || [...landing.created].some(isCopied)
}

const hasHalfOf = (found: Set<string>, wanted: Set<string>): boolean =>
  wanted.size > 0 && [...wanted].filter((item) => found.has(item)).length * 2 >= wanted.size

/** A line that two landings add does not tell which of them was taken. */
function dropSharedLines(landings: Marks[]): void {
  const counts = new Map<string, number>()
  for (const { added } of landings) for (const line of added) counts.set(line, (counts.get(line) ?? 0) + 1)
  for (const { added } of landings) for (const line of added) if (counts.get(line) !== 1) added.delete(line)
}

/** A formatter changes spaces and punctuation, so only the words of a line are compared. */
const wordsOf = (line: string): string | undefined => line.match(/[\p{L}\p{N}]+/gu)?.join(' ')

async function marksOf(git: Git, { id, parent }: Change, paths: string[]): Promise<Marks> {
  const only = paths.map((path) => `:(literal)${path}`)
  const patch = await git('diff-tree', '-p', '--no-renames', '--full-index', WHOLE_FILES, parent, id, '--', ...only)
  const marks: Marks = { added: new Set(), removed: new Set(), created: new Map() }
  for (const section of `\n${patch}`.split('\ndiff --git ').slice(1)) {
    const [header = '', ...hunks] = section.split('\n@@')
    const file = header.split('\n')[0] ?? ''
    const lines = hunks.flatMap((hunk) => hunk.split('\n').slice(1))
    const side = (signs: RegExp): Set<string> =>
      new Set(lines.filter((line) => signs.test(line)).flatMap((line) => wordsOf(line) ?? []))
    const [before, after] = [side(/^[- ]/), side(/^[+ ]/)]

    for (const line of after) if (!before.has(line)) marks.added.add(`${file}\n${line}`)
    for (const line of before) if (!after.has(line)) marks.removed.add(`${file}\n${line}`)
    if (/\n(deleted file|Binary files) /.test(header))
      marks.added.add(`${file}\n${/\.\.\w+/.exec(header.slice(file.length))}`)
    if (header.includes('\nnew file ')) marks.created.set(file, new Set([...after].flatMap((line) => line.split(' '))))
  }
  return marks
}
