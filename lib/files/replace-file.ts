import { randomUUID } from 'node:crypto'
import type { Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, type FileSystem } from '../../core/index.js'
import { versionOf } from './version.js'

const DRAFTS = /^\.swarm-draft-[\da-f-]{36}$/
const ABANDONED_MS = 60_000
// The file may be written but not swapped: its folder is closed, it is another user's, or it is a mount of its own.
const NO_SWAP = new Set(['EACCES', 'EPERM', 'EINVAL', 'EROFS', 'EBUSY', 'EXDEV'])

/**
 * Puts bytes in a file, all or none, and keeps its mode, owner and hard links. A symbolic link at `path` is not followed.
 * `old` is the regular file that the caller found there, if any. `mode` is for a new file. Gives the file as it then is.
 */
export async function replaceFile(
  fs: FileSystem,
  path: string,
  bytes: Buffer,
  old: Stats | undefined,
  mode = 0o666,
): Promise<Stats> {
  // A rename asks only the folder's permission, so it would replace a read-only file.
  if (old) fs.closeSync(fs.openSync(path, 'r+'))
  if (old && old.nlink > 1) return overwrite(fs, path, bytes, old)
  const folder = join(dirname(path), `.swarm-draft-${randomUUID()}`)
  const draft = join(folder, 'draft')
  try {
    removeAbandoned(fs, dirname(path))
    // What a kill leaves behind, git must not pick up.
    fs.mkdirSync(folder, { mode: 0o700 })
    fs.writeFileSync(join(folder, '.gitignore'), '*\n')
    fs.writeFileSync(draft, bytes, { mode, flush: true })
    if (old) {
      const { uid, gid } = fs.statSync(draft)
      if (uid !== old.uid || gid !== old.gid) await fs.promises.chown(draft, old.uid, old.gid)
      fs.chmodSync(draft, old.mode & 0o7777)
    }
    assertUnchanged(fs, path, old)
    fs.renameSync(draft, path)
    return fs.statSync(path)
  } catch (error) {
    if (!old || !NO_SWAP.has((error as NodeJS.ErrnoException).code ?? ''))
      throw new Error(`${path} was not written. ${messageOf(error)}`, { cause: error })
    return overwrite(fs, path, bytes, old)
  } finally {
    if (fs.existsSync(folder)) fs.rmSync(folder, { recursive: true, force: true })
  }
}

/** Writes in place. The file grows first, so a full disk shows before any of its bytes is touched. */
function overwrite(fs: FileSystem, path: string, bytes: Buffer, old: Stats): Stats {
  const before = fs.readFileSync(path)
  assertUnchanged(fs, path, old)
  let isTouched = false
  try {
    fs.appendFileSync(path, bytes.subarray(before.length), { flush: true })
    isTouched = true
    fs.writeFileSync(path, bytes, { flag: 'r+', flush: true })
    fs.truncateSync(path, bytes.length)
    return fs.statSync(path)
  } catch (error) {
    fs.truncateSync(path, before.length)
    if (isTouched) fs.writeFileSync(path, before, { flag: 'r+' })
    throw error
  }
}

function assertUnchanged(fs: FileSystem, path: string, old: Stats | undefined): void {
  const now = fs.lstatSync(path, { throwIfNoEntry: false })
  if (old ? !now || versionOf(now) !== versionOf(old) : now?.isFile())
    throw new Error(`Someone else wrote ${path} at the same moment. Read it again.`)
}

function removeAbandoned(fs: FileSystem, dir: string): void {
  try {
    for (const name of fs.readdirSync(dir).filter((entry) => DRAFTS.test(entry))) {
      const stats = fs.lstatSync(join(dir, name), { throwIfNoEntry: false })
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS)
        fs.rmSync(join(dir, name), { recursive: true, force: true })
    }
  } catch {
    // Another user's draft is no reason to fail this write.
  }
}
