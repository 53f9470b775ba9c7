import { printable, type Plugin } from 'swarmup'
import { hostMethods } from 'swarmup/plugins'
import * as z from 'zod'

const freeze = z.object({ reason: z.string().optional() })

/** A member must ask a person before a release. `swarm freeze` refuses all such requests for a while. */
export const releases = (): Plugin => ({
  name: 'releases',
  apply(swarm) {
    const freezes = () => swarm.store('freeze', freeze)

    swarm.tools.add({
      name: 'AskToRelease',
      description: 'Ask a person whether a version may be released.',
      input: z.object({ version: z.string() }),
      access: 'none',
      async run(input, { member }) {
        const [frozen] = freezes().read()
        if (frozen?.reason) return `Releases are frozen: ${frozen.reason}`
        const call = {
          toolName: 'AskToRelease',
          toolUseId: crypto.randomUUID(),
          input,
          description: `Release ${input.version}`,
        }
        const answer = await swarm.approvals.ask(member.name, { ...call, kind: 'permission', topic: 'release' })
        return answer.approved ? 'Go ahead.' : `No. ${answer.reason ?? ''}`
      },
    })

    // This half runs in the host.
    swarm.hooks.onStart.tap('releases', () => {
      swarm.use(hostMethods)?.add('freeze', freeze, (given) => freezes().replace([given]))
    })

    // This half runs in the terminal where the verb is typed.
    swarm.commands.add({
      name: 'freeze',
      description: 'Refuse requests to release. Without a reason, say whether they are refused',
      positionals: { reason: { variadic: true, description: 'What members are told' } },
      options: { lift: { type: 'boolean', description: 'End the freeze' } },
      async run({ reason, lift }, { host, team, print }) {
        if (lift || reason.length > 0) await (await host()).request('freeze', lift ? {} : { reason: reason.join(' ') })
        const [frozen] = team().read('freeze', freeze)
        print(frozen?.reason ? `Releases are frozen: ${printable(frozen.reason)}` : 'Releases are open.')
      },
    })
  },
})
