import { dirname, join, relative } from 'node:path'
import type { Ignore } from 'ignore'
import type { FileSystem } from '../../core/index.js'

interface Walk {
  signal?: AbortSignal
  /** Also what git ignores. */
  ignored?: boolean
  /** Also symbolic links, by their own paths. */
  links?: boolean
  /** Leaves out a file or folder by its name. */
  prune?(name: string, isFolder: boolean): boolean
}

type Layer = { dir: string; rules: Ignore }

/** The files under a folder that git would not ignore, in order. Links are not followed, so it never leaves the folder. */
export async function* walk(
  fs: FileSystem,
  top: string,
  { signal, ignored, links, prune }: Walk,
): AsyncGenerator<string> {
  const { default: ignore } = await import('ignore')

  function withRules(layers: Layer[], dir: string): Layer[] {
    const path = join(dir, '.gitignore')
    if (ignored || !fs.existsSync(path) || !fs.statSync(path).isFile()) return layers
    return [
      {
        dir,
        rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(
          new TextDecoder().decode(fs.readFileSync(path)),
        ),
      },
      ...layers,
    ]
  }

  async function* visit(dir: string, outer: Layer[]): AsyncGenerator<string> {
    signal?.throwIfAborted()
    // A folder that can't be listed is passed over, as a search would.
    const entries = await fs.promises.readdir(dir, { withFileTypes: true }).catch(() => [])
    const layers = withRules(outer, dir)
    for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(dir, entry.name)
      if (entry.name === '.git' || isIgnored(layers, entry.isDirectory() ? `${path}/` : path)) continue
      if (prune?.(entry.name, entry.isDirectory())) continue
      if (entry.isDirectory()) yield* visit(path, layers)
      else if (entry.isFile() || (links && entry.isSymbolicLink())) yield path
    }
  }

  const above = foldersAbove(fs, top).reduce<Layer[]>(withRules, [])
  // Whoever names an ignored folder wants to see into it.
  yield* visit(top, isIgnored(above, `${top}/`) ? [] : above)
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
function isIgnored(layers: Layer[], path: string): boolean {
  for (const { dir, rules } of layers) {
    const { ignored, unignored } = rules.test(relative(dir, path) + (path.endsWith('/') ? '/' : ''))
    if (ignored || unignored) return ignored
  }
  return false
}
