import type * as z from 'zod'
import { messageOf, parseOptions, SwarmError, type Plugin } from '../../core/index.js'
import { mcpServers } from '../../lib/services/mcp-servers.js'
import { keysOf, schema, type ServerOptions } from './options.js'

const NAME = 'tools-mcp'

/** Offers the tools of MCP servers to every member, as `mcp__SERVER__TOOL`. */
export const mcpTools = (given: z.input<typeof schema>): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { servers } = parseOptions(NAME, schema, given)
    const open = async (name: string, options: ServerOptions) =>
      (await import('./server.js')).createServer(swarm, name, options)
    swarm.provide(mcpServers, Object.keys(servers))

    for (const [name, options] of Object.entries(servers)) {
      swarm.tools.expect((tool) => tool.startsWith(`mcp__${name}__`))
      for (const key of keysOf(options)) swarm.secrets.add(key)
      swarm.checks.add({
        name: 'mcp',
        async run(signal) {
          const server = await open(name, options)
          const tools = await server.start(signal).finally(server.close)
          return `${name}: ${tools.map((tool) => tool.name).join(', ') || 'no tools'}`
        },
      })
    }

    swarm.hooks.onStart.tap(NAME, async ({ signal, onClose }) => {
      if (swarm.options.virtual) return
      const all = await Promise.all(Object.entries(servers).map(([name, options]) => open(name, options)))
      onClose(() => Promise.all(all.map((server) => server.close())))
      const starts = await Promise.allSettled(all.map((server) => server.start(signal)))
      const problems = starts.flatMap((start) => (start.status === 'rejected' ? [messageOf(start.reason)] : []))
      if (problems.length > 0 && !signal.aborted) throw new SwarmError('MCP_SERVER', problems.join('\n'))
      // In the config's order, not that of starting, so that prompts stay the same and providers' caches hold.
      for (const start of starts) if (start.status === 'fulfilled') start.value.forEach(swarm.tools.add)
    })
  },
})
