import fs from 'node:fs'
import { join } from 'node:path'

// Git replaces a file and never writes into it, so a hard link keeps the old one.
// Putting it back is then a rename, which needs no filter and no room on the disk.

export interface CheckoutCopy {
  /** Puts the paths back as they were, and removes those in `added`. Returns what it could not put back. */
  restore(added: string[]): string[]
  discard(): void
}

/** Keeps some paths of a checkout, and its index, in a folder inside its git directory. */
export function copyCheckout(repo: string, gitDir: string, paths: string[]): CheckoutCopy {
  const folder = fs.mkdtempSync(join(gitDir, 'swarm-merge-'))
  const discard = (): void => fs.rmSync(folder, { recursive: true, force: true })
  const placeOf = (top: string, path: string, index: number) => ({
    top,
    path,
    was: statIn(top, path),
    kept: join(folder, String(index)),
  })
  const places = [...new Set(paths.flatMap(withFolders))].toSorted().map((path, index) => placeOf(repo, path, index))
  places.push(placeOf(gitDir, 'index', places.length))
  try {
    for (const { top, path, was, kept } of places) if (was && !was.isDirectory()) keep(join(top, path), kept, was)
  } catch (error) {
    discard()
    throw error
  }

  function restore(added: string[]): string[] {
    const known = new Set(places.map(({ path }) => path))
    const all = [...places, ...added.filter((path) => !known.has(path)).map((path) => ({ ...NEW, top: repo, path }))]
    const changed = all.filter(({ top, path, was }) => !isSame(was, statIn(top, path)))
    const failed = new Set<string>()
    const each = (list: typeof all, step: (place: (typeof all)[number]) => void): void => {
      for (const place of list)
        try {
          step(place)
        } catch {
          failed.add(join(place.top, place.path))
        }
    }
    // What is new goes first, which makes room on a full disk.
    each(changed.toReversed(), ({ top, path, was }) => {
      const now = statIn(top, path)
      if (now?.isDirectory()) fs.rmdirSync(join(top, path))
      else if (now && (!was || was.isDirectory())) fs.unlinkSync(join(top, path))
    })
    each(changed, ({ top, path, was, kept }) => {
      if (was?.isDirectory()) fs.mkdirSync(join(top, path), { mode: was.mode })
      else if (was) putBack(kept, join(top, path))
    })
    return [...failed]
  }
  return { restore, discard }
}

const NEW = { was: undefined, kept: '' }

const withFolders = (path: string): string[] =>
  path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'))

/** Follows no link on the way, since a merge may put one in a folder's place. */
function statIn(top: string, path: string): fs.Stats | undefined {
  let stats: fs.Stats | undefined
  for (const part of withFolders(path)) {
    if (stats && !stats.isDirectory()) return undefined
    stats = fs.lstatSync(join(top, part), { throwIfNoEntry: false })
    if (!stats) return undefined
  }
  return stats
}

function isSame(was: fs.Stats | undefined, now: fs.Stats | undefined): boolean {
  if (!was || !now) return was === now
  if (was.isDirectory()) return now.isDirectory()
  return was.ino === now.ino && was.mtimeMs === now.mtimeMs && was.mode === now.mode
}

function keep(path: string, kept: string, stats: fs.Stats): void {
  if (stats.isSymbolicLink()) return fs.symlinkSync(fs.readlinkSync(path, 'buffer'), kept)
  try {
    fs.linkSync(path, kept)
  } catch {
    // The git directory is on another disk, or this one has no hard links.
    fs.cpSync(path, kept, { preserveTimestamps: true })
  }
}

function putBack(kept: string, path: string): void {
  try {
    fs.renameSync(kept, path)
  } catch {
    fs.rmSync(path, { force: true })
    fs.cpSync(kept, path, { preserveTimestamps: true, verbatimSymlinks: true })
  }
}
