import { dirname, join, relative } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { FileSystem } from '../../core/index.js'
import { parseGitignore, type Gitignore } from './gitignore.js'

interface Walk {
  signal?: AbortSignal
  /** Also what git ignores. */
  ignored?: boolean
  /** Also symbolic links, by their own paths. */
  links?: boolean
  /** Leaves out a file or folder by its name. */
  prune?(name: string, isFolder: boolean): boolean
  /** Hears of each file or folder that is left out because git ignores it. */
  onIgnored?(path: string, isFolder: boolean): void
}

type Layer = { dir: string; ignores: Gitignore }

// The longest that a walk and its reader keep the rest of the process waiting.
const SLICE_MS = 50

/** The files under a folder that git would not ignore, in order. Links are not followed, so it never leaves the folder. */
export async function* walk(
  fs: FileSystem,
  top: string,
  { signal, ignored, links, prune, onIgnored }: Walk,
): AsyncGenerator<string> {
  let rested = performance.now()

  function withRules(layers: Layer[], dir: string): Layer[] {
    const path = join(dir, '.gitignore')
    if (ignored || !fs.existsSync(path) || !fs.statSync(path).isFile()) return layers
    return [{ dir, ignores: parseGitignore(new TextDecoder().decode(fs.readFileSync(path))) }, ...layers]
  }

  async function* visit(dir: string, outer: Layer[]): AsyncGenerator<string> {
    signal?.throwIfAborted()
    // A folder that can't be listed is passed over, as a search would.
    const entries = await fs.promises.readdir(dir, { withFileTypes: true }).catch(() => [])
    const layers = withRules(outer, dir)
    for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      if (performance.now() - rested > SLICE_MS) {
        await setImmediate(undefined, { signal })
        rested = performance.now()
      }
      const path = join(dir, entry.name)
      if (entry.name === '.git') continue
      if (isIgnored(layers, path, entry.isDirectory())) {
        onIgnored?.(path, entry.isDirectory())
        continue
      }
      if (prune?.(entry.name, entry.isDirectory())) continue
      if (entry.isDirectory()) yield* visit(path, layers)
      else if (entry.isFile() || (links && entry.isSymbolicLink())) yield path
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
  yield* visit(top, isWithinIgnored ? [] : above)
}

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
    const answer = ignores(relative(dir, path), isFolder)
    if (answer !== undefined) return answer
  }
  return false
}
