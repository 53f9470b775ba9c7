import { isInside, resolvePath, type FileSystem } from '../../../core/index.js'
import { compileGlob } from '../../../lib/glob/index.js'
import { walk } from '../../../lib/walk/index.js'
import type { Search } from './options.js'

const MAX_FILES = 200_000

/** Why a search is not harmless: the first denied file that it would read, or link that it would follow out of `roots`. */
export async function findHazard(
  fs: FileSystem,
  { folder, hidden, ignored, links, only = [], except = [], exceptFolders = [] }: Search,
  roots: string[],
  isDenied: (path: string) => boolean,
): Promise<{ denied?: string; outside?: string }> {
  // Each program reads fancier globs in its own way, so those narrow nothing.
  const isSimple = (glob: string): boolean => /^[\w.*-]+$/.test(glob)
  const like = (globs: string[], reading?: 'wide'): ((name: string) => boolean) => {
    const tests = globs.filter(isSimple).map((glob) => compileGlob(glob, reading))
    return (name) => tests.some((test) => test(name))
  }
  const [isLeftOut, isNotEntered] = [like(except), like(exceptFolders)]
  const isWanted = only.length > 0 && only.every(isSimple) ? like(only, 'wide') : () => true
  const prune = (name: string, isFolder: boolean): boolean =>
    (!hidden && name.startsWith('.')) || (isFolder ? isNotEntered(name) : isLeftOut(name) || !isWanted(name))
  let count = 0
  for await (const paths of walk(fs, folder, { ignored, links, prune }))
    for (const path of paths) {
      if (++count > MAX_FILES) return { denied: `more files in ${folder} than can be checked` }
      const real = links ? resolvePath(fs, '/', path) : path
      if (isDenied(path) || (links && isDenied(real))) return { denied: path }
      if (real !== path && !roots.some((root) => isInside(root, real))) return { outside: real }
    }
  return {}
}
