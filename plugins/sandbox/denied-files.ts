import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { FileSystem } from '../../core/index.js'

interface Listing {
  changedMs: number
  denied: string[]
  folders: string[]
}

// Installed packages are large, and a rule such as *.pem would break them.
const UNSEARCHED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__'])
// A rule that denies both of these in a folder denies everything there.
const ANY_NAMES = ['0', 'zq~.zq~']
// A folder's time is coarse, so a listing made just after a change may have missed the next.
const SETTLED_MS = 100
const SLICE_MS = 50
// A search that takes longer than this is not repeated for every command.
const QUICK_MS = 10
const LONGEST_REST_MS = 5000

/**
 * Finds the denied files under some folders. A folder that is denied whole stands for its files.
 * Later searches list only the folders that have changed.
 */
export function deniedFinder(
  fs: FileSystem,
  isDenied: (path: string) => boolean,
): (tops: string[]) => Promise<string[]> {
  let listings = new Map<string, Listing>()
  let last = { tops: '', found: [] as string[], freshUntil: 0 }
  const isDeniedWhole = (dir: string): boolean => ANY_NAMES.every((name) => isDenied(join(dir, name)))

  function list(dir: string): Listing | undefined {
    try {
      const stats = fs.statSync(dir)
      if (!stats.isDirectory()) return { changedMs: NaN, denied: isDenied(dir) ? [dir] : [], folders: [] }
      const known = listings.get(dir)
      if (known?.changedMs === stats.ctimeMs) return known
      const changedMs = Date.now() - stats.ctimeMs > SETTLED_MS ? stats.ctimeMs : NaN
      if (isDeniedWhole(dir)) return { changedMs, denied: [dir], folders: [] }
      const listing: Listing = { changedMs, denied: [], folders: [] }
      for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
        const path = join(dir, entry.name)
        if (!entry.isDirectory()) {
          if (isDenied(path)) listing.denied.push(path)
        } else if (!UNSEARCHED.has(entry.name)) listing.folders.push(path)
      }
      return listing
    } catch {
      // It has gone, or a command could not list it either.
      return undefined
    }
  }

  return async (tops) => {
    const began = performance.now()
    if (last.tops === tops.join() && began < last.freshUntil) return last.found
    const seen = new Map<string, Listing>()
    const left = [...tops]
    let rested = began
    for (let dir = left.pop(); dir !== undefined; dir = left.pop()) {
      const listing = seen.has(dir) ? undefined : list(dir)
      if (!listing) continue
      seen.set(dir, listing)
      for (const folder of listing.folders) left.push(folder)
      if (performance.now() - rested > SLICE_MS) rested = await setImmediate().then(() => performance.now())
    }
    const isFirst = listings.size === 0
    listings = seen
    const took = performance.now() - began
    const rest = isFirst || took < QUICK_MS ? 0 : Math.min(20 * took, LONGEST_REST_MS)
    const found = [...seen.values()].flatMap(({ denied }) => denied).toSorted()
    last = { tops: tops.join(), found, freshUntil: performance.now() + rest }
    return found
  }
}
