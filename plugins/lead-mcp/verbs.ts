import { config, defineVerb, lazy } from '../../lib/verb/index.js'

export const leadVerbs = [
  defineVerb({
    name: 'mcp',
    description: 'Serve MCP on stdio, so that your own assistant leads the team',
    options: { config },
    run: lazy(async () => (await import('./mcp-verb.js')).mcp),
  }),
]
