import type { Plugin } from '../../core/index.js'
import { stampAudit } from '../../lib/audit-stamp.js'

const NAME = 'audit-stamp'

/** Gives audit entries what core can't know: the commit, and a digest of the policy. */
export const auditStamp = (): Plugin => ({
  name: NAME,
  apply: (swarm) => swarm.hooks.onStart.tap({ name: NAME, order: 'pre' }, () => stampAudit(swarm)),
})
