import type { Dirent } from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { FileSystem } from '../../core/index.js'
import { parseGitignore, type Gitignore } from './gitignore.js'

interface Walk {
  signal?: AbortSignal
  /** Also what git ignores. */
  ignored?: boolean
  /** Also symbolic links, by their own paths. */
  links?: boolean
  /** Leaves out a file or folder. It is asked before .gitignore, whose rules cost more. */
  prune?(name: string, isFolder: boolean, path: string): boolean
  /** Hears of each file or folder that is left out because git ignores it. */
  onIgnored?(path: string, isFolder: boolean): void
}

type Layer = { dir: string; ignores: Gitignore }

// The longest that a walk and its reader keep the rest of the process waiting.
const SLICE_MS = 20
const BATCH_FILES = 256

/** The files under a folder that git would not ignore, in order and a few at a time. Links are not followed, so it never leaves the folder. */
export async function* walk(
  fs: FileSystem,
  top: string,
  { signal, ignored, links, prune, onIgnored }: Walk,
): AsyncGenerator<string[]> {
  let rested = performance.now()
  const found: string[] = []

  function withRules(layers: Layer[], dir: string): Layer[] {
    const path = join(dir, '.gitignore')
    if (ignored || !fs.existsSync(path) || !fs.statSync(path).isFile()) return layers
    return [{ dir, ignores: parseGitignore(new TextDecoder().decode(fs.readFileSync(path))) }, ...layers]
  }

  /** It yields when it is time to rest. */
  function* visit(dir: string, outer: Layer[]): Generator<void> {
    signal?.throwIfAborted()
    const entries = entriesIn(fs, dir)
    const layers = entries.some(({ name }) => name === '.gitignore') ? withRules(outer, dir) : outer
    const prefix = join(dir, '/')
    for (const entry of entries) {
      if (found.length === BATCH_FILES || performance.now() - rested > SLICE_MS) yield
      const path = prefix + entry.name
      const isFolder = entry.isDirectory()
      if (entry.name === '.git' || prune?.(entry.name, isFolder, path)) continue
      if (isIgnored(layers, path, isFolder)) onIgnored?.(path, isFolder)
      else if (isFolder) yield* visit(path, layers)
      else if (entry.isFile() || (links && entry.isSymbolicLink())) found.push(path)
    }
  }

  const folders = foldersAbove(fs, top)
  const above = folders.reduce<Layer[]>(withRules, [])
  // Whoever names an ignored folder, or one inside it, wants to see into it.
  const isWithinIgnored = [...folders, top].some((folder) =>
    isIgnored(
      above.filter(({ dir }) => dir.length < folder.length),
      folder,
      true,
    ),
  )
  for (const _ of visit(top, isWithinIgnored ? [] : above)) {
    await setImmediate(undefined, { signal })
    rested = performance.now()
    yield found.splice(0)
  }
  yield found
}

/** A folder that can't be listed is passed over, as a search would. */
function entriesIn(fs: FileSystem, dir: string): Dirent[] {
  try {
    return fs.readdirSync(dir, { withFileTypes: true }).toSorted((a, b) => (a.name < b.name ? -1 : 1))
  } catch {
    return []
  }
}

/** `relative`, for a path that is known to lie in the folder, at a fraction of its cost. */
export const below = (folder: string, path: string): string => path.slice(folder === '/' ? 1 : folder.length + 1)

/** From the top of the repository down to the folder's parent. None outside a repository. */
function foldersAbove(fs: FileSystem, top: string): string[] {
  const folders: string[] = []
  for (let dir = top; !fs.existsSync(join(dir, '.git'));) {
    if (dir === dirname(dir)) return []
    folders.unshift((dir = dirname(dir)))
  }
  return folders
}

/** The nearest file with a rule for the path decides. */
function isIgnored(layers: Layer[], path: string, isFolder: boolean): boolean {
  for (const { dir, ignores } of layers) {
    const answer = ignores(below(dir, path), isFolder)
    if (answer !== undefined) return answer
  }
  return false
}
