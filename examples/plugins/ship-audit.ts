import { join } from 'node:path'
import { messageOf, type Plugin } from 'swarmup'
import * as z from 'zod'

const BATCH_BYTES = 1024 * 1024

/**
 * Posts the audit log's lines as they are stored, so that the receiver can check the chain.
 * It keeps its place: what an outage or a kill held back goes later. A line may arrive twice, with the same `hash`.
 */
export const shipAudit = ({
  url,
  token,
  everyMs = 2000,
}: {
  url: string
  token: string
  everyMs?: number
}): Plugin => ({
  name: 'ship-audit',
  apply(swarm) {
    const { fs } = swarm.system
    const log = join(swarm.paths.permissions, 'audit.ndjson')
    const place = swarm.store('shipped', z.number(), swarm.paths.permissions)

    /** Whole lines only, and at least one, however long. */
    function batchAt(offset: number, length = BATCH_BYTES): Buffer {
      const left = (fs.statSync(log, { throwIfNoEntry: false })?.size ?? 0) - offset
      if (left <= 0) return Buffer.alloc(0)
      const bytes = Buffer.alloc(Math.min(length, left))
      const file = fs.openSync(log, 'r')
      fs.readSync(file, bytes, 0, bytes.length, offset)
      fs.closeSync(file)
      const end = bytes.lastIndexOf('\n') + 1
      return end === 0 && length < left ? batchAt(offset, length * 2) : bytes.subarray(0, end)
    }

    async function ship(): Promise<void> {
      let [offset = 0] = place.read()
      for (let batch = batchAt(offset); batch.length > 0; batch = batchAt(offset)) {
        const response = await fetch(url, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/x-ndjson' },
          body: batch.toString(),
          redirect: 'error',
          signal: AbortSignal.timeout(10_000),
        })
        await response.body?.cancel()
        if (!response.ok) throw new Error(`The collector answered ${response.status}.`)
        place.replace([(offset += batch.length)])
      }
    }

    swarm.hooks.onStart.tap('ship-audit', ({ onClose }) => {
      swarm.secrets.add(token)
      let shipping: Promise<void> | undefined
      let hasWarned = false
      function warn(error: unknown): void {
        if (!hasWarned) swarm.emit({ type: 'notice', level: 'warning', text: `ship-audit: ${messageOf(error)}` })
        hasWarned = true
      }
      const tryToShip = (): Promise<void> =>
        (shipping ??= ship()
          .then(() => void (hasWarned = false), warn)
          .finally(() => (shipping = undefined)))
      const timer = setInterval(tryToShip, everyMs).unref()
      onClose(async () => {
        clearInterval(timer)
        await shipping
        await tryToShip()
      })
    })
  },
})
