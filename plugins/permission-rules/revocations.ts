import * as z from 'zod'
import { findTeam, messageOf, SwarmError, type Swarm } from '../../core/index.js'
import { stampAudit } from '../../lib/audit-stamp.js'
import { hostMethods } from '../../lib/services/host-methods.js'

const METHOD = 'revoked'
const revocation = z.object({ rule: z.string(), by: z.string() })
type Revocation = z.infer<typeof revocation>

/** Gives the way to put a revocation in the audit log. Its chain has one writer: the host, or whoever holds the team's lock. */
export function revocationRecorder(swarm: Swarm): (revoked: Revocation) => Promise<void> {
  let isHost = false
  const note = ({ rule, by }: Revocation): void =>
    swarm.auditLog.note({ note: 'revocation', by, description: rule, input: { rule } })
  swarm.hooks.onStart.tap('permission-rules', ({ onClose }) => {
    isHost = true
    onClose(() => void (isHost = false))
    swarm.use(hostMethods)?.add(METHOD, revocation, note)
  })

  async function fromOutside(revoked: Revocation): Promise<void> {
    const team = findTeam({ cwd: swarm.paths.root, home: swarm.paths.home, system: swarm.system })
    if (team?.name !== swarm.name) throw new Error('Another team has since run in this project.')
    const host = await (await import('../../lib/host/client.js')).connectToHost(team)
    if (host) return void (await host.request(METHOD, revoked).finally(host.close))
    await stampAudit(swarm)
    const unlock = await team.lock()
    try {
      note(revoked)
    } finally {
      unlock()
    }
  }

  return async (revoked) =>
    isHost
      ? note(revoked)
      : fromOutside(revoked).catch((cause: unknown) => {
          const text = `${revoked.rule} was taken back, but that is not in the audit log. ${messageOf(cause)}`
          throw new SwarmError('STORAGE', text, { cause })
        })
}
