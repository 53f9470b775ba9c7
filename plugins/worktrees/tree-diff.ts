import type { Git } from './git.js'
import { entriesOf } from './staging.js'

const MAX_DIFF_CHARS = 1_000_000
const MAX_FILE_BYTES = 1_000_000
const PATHS_A_CALL = 50

export interface Entry {
  mode: string
  id: string
}

/** A side is absent where there is no such file. */
export interface FileChange {
  path: string
  before?: Entry
  after?: Entry
}

const entry = (mode = '', id = ''): Entry | undefined => (Number(mode) === 0 ? undefined : { mode, id })

/** Every path whose content, mode or type differs. A rename is a deletion and a new file, so both names are there. */
export async function filesChanged(git: Git, from: string, to: string): Promise<FileChange[]> {
  const raw = await git('diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to, '--')
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(([, was, is, old, id, path = '']) => ({
    path,
    before: entry(was, old),
    after: entry(is, id),
  }))
}

/** A diff to read, and the paths that it has no room for. It is forced to text, or a new `.gitattributes` could hide lines. */
export async function diffOf(
  git: Git,
  from: string,
  to: string,
  paths: string[],
): Promise<{ diff: string; omitted: string[] }> {
  let diff = ''
  const omitted: string[] = []
  for (let start = 0; start < paths.length; start += PATHS_A_CALL) {
    const batch = paths.slice(start, start + PATHS_A_CALL)
    const large = new Set(diff.length < MAX_DIFF_CHARS ? await tooLarge(git, [from, to], batch) : batch)
    const shown = batch.filter((path) => !large.has(path))
    omitted.push(...large)
    if (shown.length === 0) continue
    const how = ['-r', '-p', '--text', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none']
    const patch = await git('diff-tree', ...how, from, to, '--', ...literal(shown))
    const text = `${patch}\n`
      .split(/^(?=diff --git )/m)
      .map(withoutBytes)
      .join('')
    if (diff.length + text.length > 2 * MAX_DIFF_CHARS) omitted.push(...shown)
    else diff += text
  }
  return { diff, omitted }
}

const literal = (paths: string[]): string[] => paths.map((path) => `:(literal)${path}`)

const withoutBytes = (section: string): string =>
  section.includes('\0') ? `${section.slice(0, section.indexOf('\n@@'))}\nBinary files differ\n` : section

async function tooLarge(git: Git, trees: string[], paths: string[]): Promise<string[]> {
  const listings = await Promise.all(trees.map((tree) => git('ls-tree', '-l', '-z', tree, '--', ...literal(paths))))
  return listings.flatMap(entriesOf).flatMap((line) => {
    const [, size, path = ''] = /^\S+ \S+ \S+ +(\d+)\t(.*)/s.exec(line) ?? []
    return Number(size) > MAX_FILE_BYTES ? [path] : []
  })
}
