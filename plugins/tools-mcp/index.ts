import type * as z from 'zod'
import { messageOf, parseOptions, SwarmError, type Plugin } from '../../core/index.js'
import { mcpServers } from '../../lib/services/mcp-servers.js'
import { keysOf, schema } from './options.js'
import { expand, type Expanded } from './variables.js'

const NAME = 'tools-mcp'

/** Offers the tools of MCP servers to every member, as `mcp__SERVER__TOOL`. */
export const mcpTools = (given: z.input<typeof schema>): Plugin => ({
  name: NAME,
  apply(swarm) {
    const servers = Object.entries(parseOptions(NAME, schema, given).servers)
      .filter(([, { disabled }]) => !disabled)
      .map(([name, options]) => [name, expand(options, swarm.system.env)] as const)
    async function open(name: string, { options, problem, unsetInArgs }: Expanded, warn?: (text: string) => void) {
      if (problem) throw new SwarmError('MCP_SERVER', `The MCP server "${name}" can't start. ${problem}`)
      for (const variable of unsetInArgs)
        warn?.(`${variable} is not set, so the MCP server "${name}" gets \${${variable}} as written in its \`args\`.`)
      return (await import('./server.js')).createServer(swarm, name, options)
    }
    const earlier = swarm.use(mcpServers) ?? []
    const [twice] = servers.find(([name]) => earlier.includes(name)) ?? []
    if (twice) throw new SwarmError('CONFIG', `Two mcpTools() list the server "${twice}". Keep one, or rename it.`)
    swarm.provide(mcpServers, [...earlier, ...servers.map(([name]) => name)])

    for (const [name, entry] of servers) {
      swarm.tools.expect((tool) => tool.startsWith(`mcp__${name}__`))
      for (const key of keysOf(entry.options, entry.used)) swarm.secrets.add(key)
      swarm.checks.add({
        name: 'mcp',
        async run(signal, warn) {
          const server = await open(name, entry, warn)
          const tools = await server.start(signal).finally(server.close)
          return `${name}: ${tools.map((tool) => tool.name).join(', ') || 'no tools'}`
        },
      })
    }

    swarm.hooks.onStart.tap(NAME, async ({ signal, onClose }) => {
      if (swarm.options.virtual) return
      const warn = (text: string): void => swarm.emit({ type: 'notice', level: 'warning', text })
      const all = await Promise.all(servers.map(([name, entry]) => open(name, entry, warn)))
      onClose(() => Promise.all(all.map((server) => server.close())))
      const starts = await Promise.allSettled(all.map((server) => server.start(signal)))
      const problems = starts.flatMap((start) => (start.status === 'rejected' ? [messageOf(start.reason)] : []))
      if (problems.length > 0 && !signal.aborted) throw new SwarmError('MCP_SERVER', problems.join('\n'))
      // In the config's order, not that of starting, so that prompts stay the same and providers' caches hold.
      for (const start of starts) if (start.status === 'fulfilled') start.value.forEach(swarm.tools.add)
    })
  },
})
