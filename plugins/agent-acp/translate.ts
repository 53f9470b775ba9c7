import { relative, resolve } from 'node:path'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { MemberRuntime } from '../../core/index.js'
import { SERVER } from './settings.js'

/** All that an agent has said of one of its calls. */
export type AgentCall = ToolCallUpdate & { name?: string | null }
type Request = Parameters<MemberRuntime['requestPermission']>[0]

const field = (value: unknown, ...path: string[]): unknown => path.reduce((inner, key) => Object(inner)[key], value)
const textAt = (value: unknown, ...names: string[]): string | undefined =>
  names.map((name) => field(value, name)).find((found): found is string => typeof found === 'string' && found !== '')

/** Agents tell of a call in pieces, and a request may hold little more than its id. */
export function mergeCall(known: AgentCall | undefined, update: AgentCall): AgentCall {
  const given = Object.entries(update).filter(
    ([, value]) => value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0),
  )
  return {
    ...known,
    ...Object.fromEntries(given),
    toolCallId: update.toolCallId,
    rawInput: { ...Object(known?.rawInput), ...Object(update.rawInput) },
    _meta: { ...known?._meta, ...update._meta },
  }
}

/** Only what the agent itself sets counts here. A title or an argument may be its model's words. */
function mcpToolOf({ _meta, name, rawInput }: AgentCall): { server?: string; tool?: string } | undefined {
  const gemini = field(_meta, 'gemini-cli', 'mcp')
  if (gemini) return { server: textAt(gemini, 'server_name'), tool: textAt(gemini, 'tool_name') }
  if (_meta?.is_mcp_tool_call) return { server: textAt(rawInput, 'server'), tool: textAt(rawInput, 'tool') }
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name ?? '') ?? []
  return server ? { server, tool } : undefined
}

/** The host decides on a team tool when it is called, so the agent's own question about it needs no answer. */
export const isTeamTool = (call: AgentCall): boolean => mcpToolOf(call)?.server === SERVER

/** Good enough to leave it out of the history, which has the call itself, but not to allow it. */
export const looksLikeTeamTool = (call: AgentCall): boolean =>
  isTeamTool(call) || (call.kind === 'other' && Boolean(call.title?.startsWith(`${SERVER}_`)))

/** An agent's call as one of ours. */
export function toRequest(call: AgentCall, cwd: string): Request {
  const { kind, rawInput } = call
  const title = call.title ?? ''
  const input: Request['input'] = Object(rawInput)
  const mcp = mcpToolOf(call)
  const diffs = call.content?.filter((part) => part.type === 'diff') ?? []
  const named = [
    textAt(rawInput, 'file_path', 'filePath', 'filepath', 'path'),
    ...[...(call.locations ?? []), ...diffs].map(({ path }) => path),
  ]
  // `requestPermission` knows the home folder.
  const isAtHome = (path: string): boolean => /^~(\/|$)/.test(path)
  const paths = [...new Set(named.flatMap((path) => (path ? (isAtHome(path) ? path : resolve(cwd, path)) : [])))]
  const names = paths
    .map((path) => (isAtHome(path) || relative(cwd, path).startsWith('..') ? path : relative(cwd, path) || '.'))
    .join(', ')
  const url = textAt(rawInput, 'url')
  const command = commandOf(call)

  if (mcp?.tool)
    return { toolName: `mcp__${mcp.server}__${mcp.tool}`, description: `${title} ${JSON.stringify(input)}`, input }
  if (kind === 'execute' && command) {
    const folder = resolve(cwd, folderOf(call) ?? '.')
    const isElsewhere = folder !== cwd
    return {
      toolName: 'Bash',
      description: isElsewhere ? `${command}\n# in ${folder}` : command,
      input: { command, ...(isElsewhere && { cwd: folder }) },
    }
  }
  if ((kind === 'edit' || kind === 'delete' || kind === 'move') && paths.length > 0) {
    const side = (key: 'oldText' | 'newText'): string =>
      diffs.map((diff) => `${paths.length > 1 ? `=== ${diff.path}\n` : ''}${diff[key] ?? ''}`).join('\n')
    const change = { file_path: paths[0], old_string: side('oldText'), new_string: side('newText') }
    return {
      toolName: 'Edit',
      access: 'edit',
      paths,
      description: `${kind === 'edit' ? 'Edit' : kind} ${names}`,
      input: change,
    }
  }
  if (kind === 'read' && paths.length > 0)
    return { toolName: 'Read', access: 'read', paths, description: `Read ${names}`, input: { file_path: paths[0] } }
  if (kind === 'search' && (paths.length > 0 || textAt(rawInput, 'pattern')))
    return {
      toolName: 'Grep',
      facts: { isUnfiltered: true },
      access: 'read',
      paths: paths.length > 0 ? paths : [cwd],
      description: `Search ${names || '.'}: ${title}`,
      input,
    }
  if (kind === 'fetch' && url) return { toolName: 'WebFetch', description: url, input: { url } }
  return {
    toolName: 'AgentTool',
    description: `${title || 'An unnamed call'} ${JSON.stringify(input)}`,
    input: { title, kind, input },
    paths,
    doubt: 'The agent does not say clearly what this call would do.',
  }
}

/** Gemini CLI gives the command only as the title. */
function commandOf({ rawInput, title }: AgentCall): string | undefined {
  const given = field(rawInput, 'command')
  if (Array.isArray(given)) return given.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(' ')
  if (typeof given === 'string') return given
  return Object.keys(Object(rawInput)).length === 0 ? (title ?? undefined) : undefined
}

export const textsOf = ({ content }: AgentCall): string[] =>
  content?.flatMap((part) => (part.type === 'content' && part.content.type === 'text' ? part.content.text : [])) ?? []

const folderOf = (call: AgentCall): string | undefined =>
  textAt(call.rawInput, 'workdir', 'cwd') ??
  /^\[(?:current working directory|in) (.*?)\](?: |$)/.exec(textsOf(call)[0] ?? '')?.[1]
