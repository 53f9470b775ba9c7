import * as acp from '@agentclientprotocol/sdk'
import { SwarmError, type Swarm } from '../../core/index.js'
import { startProcess, type AgentProcess } from './process.js'
import type { Settings } from './settings.js'

interface Wanted {
  cwd: string
  mcpServers: acp.McpServer[]
  /** The session to go on with. */
  sessionId?: string
}

/** Opens a session in the asking mode. If the earlier one can't be loaded, the id is a new one. */
export async function openSession(
  process: AgentProcess,
  settings: Settings,
  wanted: Wanted,
): Promise<{ sessionId: string; agent: string }> {
  const { agent, answer } = process
  const { command, startTimeoutMs, askingMode, sessionMeta } = settings
  const late = `opened no session within ${startTimeoutMs / 1000} s. Check that these arguments make it speak ACP on stdio, or raise \`startTimeoutMs\`.`
  const timer = setTimeout(() => void process.kill(late), startTimeoutMs)
  try {
    const hello = await answer(
      agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} }),
    )
    if (hello.protocolVersion !== acp.PROTOCOL_VERSION)
      throw new SwarmError(
        'AGENT',
        `${command} speaks ACP version ${hello.protocolVersion}. Install a release that speaks version ${acp.PROTOCOL_VERSION}.`,
      )
    if (!hello.agentCapabilities?.mcpCapabilities?.http)
      throw new SwarmError(
        'AGENT',
        `${command} takes no MCP server over HTTP, so it can't use the team's tools. Update it.`,
      )

    const { sessionId: earlier, ...place } = wanted
    const params = { ...place, _meta: sessionMeta }
    const loaded =
      earlier !== undefined &&
      hello.agentCapabilities.loadSession &&
      (await agent.request('session/load', { ...params, sessionId: earlier }).then(
        () => earlier,
        () => undefined,
      ))
    const sessionId = loaded || (await answer<acp.NewSessionResponse>(agent.request('session/new', params))).sessionId
    if (askingMode) await answer(agent.request('session/set_mode', { sessionId, modeId: askingMode }))
    return { sessionId, agent: [hello.agentInfo?.name ?? command, hello.agentInfo?.version].filter(Boolean).join(' ') }
  } catch (error) {
    await process.kill()
    throw error
  } finally {
    clearTimeout(timer)
  }
}

/** Calls no model. */
export async function probe(swarm: Swarm, settings: Settings, signal: AbortSignal): Promise<string> {
  const cwd = swarm.paths.root
  const listener = { update() {}, permission: async () => ({ outcome: { outcome: 'cancelled' as const } }) }
  const process = startProcess(swarm, settings, { cwd, agentId: 'doctor' }, listener)
  signal.addEventListener('abort', () => void process.kill('did not start in time.'))
  const { agent } = await openSession(process, settings, { cwd, mcpServers: [] })
  await process.kill()
  return `${agent} opens a session.`
}
