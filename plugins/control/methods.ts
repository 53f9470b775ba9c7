import * as z from 'zod'
import { MODES, options, USER, type Swarm } from '../../core/index.js'
import { userName } from '../../lib/user-name.js'
import type { HostMethods } from '../../lib/services/host-methods.js'

export function addStandardMethods(swarm: Swarm, { add }: HostMethods): void {
  const { members, approvals } = swarm
  const name = z.string()
  const offset = z.int().nonnegative().optional()
  const answer = options({
    id: z.string(),
    approved: z.boolean(),
    by: z.string(),
    always: z.boolean().optional(),
    rules: z.array(z.string()).optional(),
    forMs: z.number().optional(),
    reason: z.string().optional(),
  })
  add('status', z.unknown(), () => swarm.status.read())
  add('pending', z.unknown(), () => approvals.pending())
  add('answer', answer, ({ id, ...given }) => approvals.answer(id, given))
  add('send', options({ to: name, text: z.string() }), (mail) => swarm.send({ ...mail, from: USER }))
  add('history', options({ name, before: offset, after: offset }), (query) => members.history(query.name, query))
  // `spawn` checks the other keys.
  add('spawn', z.looseObject({ name }), (member) => members.spawn(member, { by: USER }))
  add('interrupt', options({ name }), (member) => members.interrupt(member.name))
  add('stop', options({ name }), (member) => members.stop(member.name, { by: USER }))
  add('mode', options({ name, mode: z.enum(MODES) }), (to) =>
    members.setMode(to.name, to.mode, { by: USER, who: userName() }),
  )
  add('down', z.unknown(), () => void setImmediate(() => swarm.end('stopped')))
}
