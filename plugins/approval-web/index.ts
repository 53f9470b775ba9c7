import * as z from 'zod'
import { findTeam, messageOf, options, parseOptions, SwarmError, type Plugin } from '../../core/index.js'
import { connectToHost, hostMethods } from '../control/index.js'

const NAME = 'approval-web'
const schema = options({
  /** With 0, the system picks a free one. */
  port: z.int().min(0).max(65_535).default(0),
})

/** Serves the queue, the roster, the tasks and the audit log on loopback, behind the link that it prints. */
export const approvalWeb = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { port } = parseOptions('approvalWeb', schema, given)
    swarm.commands.add({
      name: 'web',
      description: "Print the link to the running team's page",
      async run() {
        const team = findTeam({ cwd: swarm.paths.root, home: swarm.paths.home })
        const host = team && (await connectToHost(team))
        if (!host) throw new SwarmError('NOT_RUNNING', 'No team is running in this project. `swarm up` starts one.')
        process.stdout.write(`${String(await host.call(NAME, {}))}\n`)
      },
    })
    if (swarm.options.virtual) return

    swarm.hooks.onStart.tap(NAME, async (team) => {
      try {
        const link = await (await import('./server.js')).servePage(swarm, team, port)
        swarm.use(hostMethods)?.add(NAME, z.object({}), () => link)
        swarm.emit({ type: 'notice', level: 'info', text: `The team's page: ${link}` })
      } catch (error) {
        swarm.emit({ type: 'notice', level: 'warning', text: `The team goes on without its page: ${messageOf(error)}` })
      }
    })
  },
})
