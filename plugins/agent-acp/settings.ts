import { fileURLToPath } from 'node:url'
import * as z from 'zod'
import { options, parseOptions } from '../../core/index.js'

/** The name under which an agent knows the team's tools. */
export const SERVER = 'swarm'

const ms = z
  .int()
  .positive()
  .max(2 ** 31 - 1)
const keys = {
  args: z.array(z.string()).default([]),
  /** Added to its environment, which holds none of the team's model keys. */
  env: z.record(z.string(), z.string().optional()).default({}),
  /** The id of the agent's own mode that asks the most. It is set in every session. */
  askingMode: z.string().optional(),
  /** How long it may take to open a session. */
  startTimeoutMs: ms.default(60_000),
  /** How long it may say nothing, while it waits for nothing of ours. */
  idleTimeoutMs: ms.default(30 * 60_000),
  /** A team tool that takes longer answers in a later prompt. Keep it under the agent's own limit. */
  toolTimeoutMs: ms.default(50_000),
}
const custom = options({ command: z.string().min(1), ...keys })
const changes = options({ command: z.string().min(1).optional(), ...keys })

export type AcpCommand = z.input<typeof custom>
export type AcpOptions = z.input<typeof changes>
export type AcpPresetName = 'gemini' | 'opencode' | 'claude' | 'codex'

export interface Settings extends z.output<typeof custom> {
  /** The variables that hold its own keys. */
  keys?: string[]
  /** It may ask about a command before it says in which folder. */
  tellsLate?: boolean
  install?: string
  login?: string
  sessionMeta?: Record<string, unknown>
}

type Preset = Partial<Settings> & Pick<Settings, 'command'>

const PRESETS: Record<AcpPresetName, Preset> = {
  gemini: {
    command: 'gemini',
    args: ['--acp'],
    // In a folder that it does not trust, it drops the team's tools without a word.
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
    askingMode: 'default',
    keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    install: '@google/gemini-cli',
    login: 'Set GEMINI_API_KEY, or run `gemini` once and log in.',
  },
  opencode: {
    command: 'opencode',
    args: ['acp'],
    keys: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    tellsLate: true,
    install: 'opencode-ai',
    login: 'Run `opencode auth login`.',
  },
  claude: {
    command: 'claude-agent-acp',
    env: { ENABLE_TOOL_SEARCH: 'false' },
    askingMode: 'default',
    // Its settings files could allow calls behind our back, and its own mail tools are easily taken for ours.
    sessionMeta: {
      claudeCode: {
        options: {
          settingSources: [],
          settings: { permissions: { ask: ['Bash', 'Read', 'Grep', 'WebFetch'] } },
          disallowedTools: ['SendMessage', 'ListAgents'],
        },
      },
    },
    keys: ['ANTHROPIC_API_KEY'],
    install: '@agentclientprotocol/claude-agent-acp',
    login: 'Set ANTHROPIC_API_KEY.',
  },
  codex: {
    command: 'codex-acp',
    env: { INITIAL_AGENT_MODE: 'read-only', NO_BROWSER: '1' },
    askingMode: 'read-only',
    keys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    install: '@agentclientprotocol/codex-acp',
    login: 'Set OPENAI_API_KEY, or run `codex login`.',
  },
}

export function settingsOf(which: AcpPresetName | AcpCommand, changed: AcpOptions): Settings {
  if (typeof which !== 'string') return parseOptions('acpAgent', custom, which)
  const preset = PRESETS[parseOptions('acpAgent', z.enum(Object.keys(PRESETS) as AcpPresetName[]), which)]
  const given = parseOptions('acpAgent', changes, changed)
  const env = { ...preset.env, ...given.env }
  return {
    ...preset,
    ...given,
    command: given.command ?? preset.command,
    askingMode: given.askingMode ?? preset.askingMode,
    args: [...(preset.args ?? []), ...(which === 'gemini' ? ['--admin-policy', geminiPolicy()] : []), ...given.args],
    env: which === 'opencode' ? { ...env, OPENCODE_CONFIG_CONTENT: askingConfig(env.OPENCODE_CONFIG_CONTENT) } : env,
  }
}

const geminiPolicy = (): string => fileURLToPath(new URL('gemini-policy.toml', import.meta.url))

/** OpenCode has no mode that asks. An agent's rules come after those of the config files, and the last match wins. */
function askingConfig(given = '{}'): string {
  const own = JSON.parse(given) as Record<string, object | undefined>
  const permission = { '*': 'ask', [`${SERVER}_*`]: 'allow', todowrite: 'allow', task: 'deny' }
  return JSON.stringify({
    ...own,
    default_agent: SERVER,
    agent: { ...own.agent, [SERVER]: { mode: 'primary', permission } },
    experimental: { ...own.experimental, continue_loop_on_deny: true },
  })
}
