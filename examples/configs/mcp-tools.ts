import { defineConfig } from 'swarmup'
import { mcpTools, permissionRules } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  plugins: [
    mcpTools({
      servers: {
        notes: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', 'notes'] },
        tickets: { url: 'https://tickets.example.com/mcp', headers: { 'X-Api-Key': process.env.TICKETS_KEY } },
      },
    }),
    permissionRules({ allow: ['mcp__notes__read_text_file'], deny: ['mcp__tickets__delete'] }),
  ],
})
