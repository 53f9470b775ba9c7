import * as z from 'zod'
import { LEAD, MODES, SwarmError, type Mode, type Swarm } from '../../core/index.js'

const isLooser = (mode: Mode, than: Mode): boolean => MODES.indexOf(mode) > MODES.indexOf(than)
const refusal = (text: string): SwarmError =>
  new SwarmError('MODE_REFUSED', `${text} The user can change any mode with \`swarm mode\`.`)

export function addSetMode(swarm: Swarm): void {
  swarm.tools.add({
    name: 'SetMode',
    description: "Change what a teammate may do unasked. It can't lift plan mode: only an approved plan does.",
    access: 'none',
    for: ({ isLead }) => isLead,
    aliases: { teammate: 'name', member: 'name', permission_mode: 'mode' },
    input: z.object({ name: z.string(), mode: z.enum(MODES).describe('Listed from strictest to loosest') }),
    describe: ({ name, mode }) => `Set ${name} to ${mode}`,
    run({ name: given, mode }) {
      const { name, mode: current, spec } = swarm.members.get(given)
      if (spec.isLead) throw refusal('You can not change your own mode.')
      if (mode === current) return `${name} is already in ${mode} mode.`
      if (current === 'plan') throw refusal(`${name} stays in plan mode until a plan of its own is approved.`)
      const own = swarm.members.get(LEAD).mode
      const limit = isLooser(own, swarm.config.mode) ? own : swarm.config.mode
      const isTooLoose = (next: Mode): boolean => isLooser(next, current) && isLooser(next, limit)
      if (isTooLoose(mode)) throw refusal(`${mode} is looser than ${limit}, the loosest mode that you can give.`)
      if (mode === 'plan' && isTooLoose(spec.mode))
        throw refusal(`An approved plan would put ${name} in ${spec.mode} mode, which is looser than you can give.`)
      swarm.members.setMode(name, mode, { by: LEAD })
      return `${name} is now in ${mode} mode.`
    },
  })
}
