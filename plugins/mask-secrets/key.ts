import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Swarm } from '../../core/index.js'
import { sharedSecret } from '../../lib/services/marks.js'

/** What marks are keyed with, so that a weak password can't be found by trying guesses against its mark. */
export function markKey({ use, system: { fs }, paths }: Swarm): string {
  const shared = use(sharedSecret)
  if (shared) return shared
  const path = join(paths.home, 'mask.key')
  if (!fs.existsSync(path)) {
    const draft = `${path}.${randomBytes(6).toString('hex')}`
    fs.mkdirSync(paths.home, { recursive: true, mode: 0o700 })
    fs.writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 })
    try {
      // Of two processes that get here at once, the first one's key holds.
      fs.linkSync(draft, path)
    } catch (error) {
      if (!fs.existsSync(path)) throw error
    } finally {
      fs.rmSync(draft)
    }
  }
  return fs.readFileSync(path, 'utf8').trim()
}
