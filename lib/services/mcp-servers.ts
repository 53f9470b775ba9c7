import type { Service } from '../../core/index.js'

/** The names of the configured MCP servers. */
export const mcpServers: Service<string[]> = { name: 'tools-mcp' }
