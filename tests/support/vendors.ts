import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { LLMock } from '@copilotkit/aimock'
import { execa } from 'execa'
import { onTestFinished } from 'vitest'
import { PROGRAMS } from './needs.js'
import { BIN, createProject } from './project.js'

const URL_INSIDE = 'http://127.0.0.1:4000'
const opencodeConfig = {
  model: 'fake/m',
  small_model: 'fake/m',
  enabled_providers: ['fake'],
  share: 'disabled',
  provider: {
    fake: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${URL_INSIDE}/v1`, apiKey: 'made-up' },
      models: { m: { tool_call: true, limit: { context: 100_000, output: 4000 } } },
    },
  },
}

/** How to start each agent, and what its model calls its tools. */
export const VENDORS = {
  gemini: {
    changes: {
      command: join(PROGRAMS, '.bin/gemini'),
      args: ['-m', 'gemini-2.5-flash'],
      env: { GEMINI_API_KEY: 'made-up', GOOGLE_GEMINI_BASE_URL: URL_INSIDE },
    },
    team: (name, input) => [`mcp_swarm_${name}`, input],
    shell: (command, dir_path) => ['run_shell_command', { command, description: 'Run it', dir_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    read: (file_path) => ['read_file', { file_path }],
  },
  opencode: {
    changes: {
      command: join(PROGRAMS, `opencode-${process.platform}-${process.arch}/bin/opencode`),
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(opencodeConfig),
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      },
    },
    team: (name, input) => [`swarm_${name}`, input],
    shell: (command, workdir) => ['bash', { command, description: 'Run it', workdir }],
    write: (filePath, content) => ['write', { filePath, content }],
    read: (filePath) => ['read', { filePath }],
  },
  own: { team: (name, input) => [name, input], shell: (command) => ['Bash', { command }] },
}

/**
 * A project whose host runs in a network namespace with only loopback, where one scripted model serves every wire format.
 * A step is a text or `[tool, input]`. A member's `vendor` names its preset.
 */
export async function vendorProject({ members, scripts, plugins = [], files, vendors = VENDORS }) {
  const project = await createProject({ files })
  const told = {}
  const mock = new LLMock({ port: 0, host: '127.0.0.1' })
  const usage = {
    prompt_tokens: 50,
    completion_tokens: 5,
    input_tokens: 50,
    output_tokens: 5,
    promptTokenCount: 50,
    candidatesTokenCount: 5,
  }
  function response({ messages, tools = [] }) {
    const text = JSON.stringify(messages)
    const name = /You are ([\w-]+) \(id /.exec(text)?.[1]
    // Agents ask on the side for titles and suggestions.
    if (!name || tools.length === 0 || text.includes('SUGGESTION MODE')) return { content: 'A title', usage }
    told[name] = text
    const step = scripts[name]?.shift() ?? `${name} has finished.`
    if (typeof step === 'string') return { content: step, usage }
    return { toolCalls: [{ name: step[0], arguments: JSON.stringify(step[1]), ...step[2] }], usage }
  }
  mock.addFixture({ match: { predicate: () => true }, response })
  const { port } = new URL(await mock.start())
  const socket = join(project.top, 'model')
  const bridge = createServer((inner) =>
    inner
      .on('error', () => {})
      .pipe(connect(port, '127.0.0.1').on('error', () => {}))
      .pipe(inner),
  )
  await once(bridge.listen(socket), 'listening')
  onTestFinished(() => {
    bridge.close()
    return mock.stop()
  })

  const declared = members.map(
    ({ vendor, ...keys }) =>
      `{ ...${JSON.stringify(keys)}, agent: ${vendor && `p.acpAgent('${vendor}', ${JSON.stringify(vendors[vendor].changes)})`} }`,
  )
  project.write(
    'swarm.config.ts',
    `import * as p from 'swarmup/plugins'\nexport default { name: 'crew', model: 'local/m', members: [${declared}],
      plugins: [p.modelAgent({ providers: { local: { baseURL: '${URL_INSIDE}/v1' } } }), ${plugins}] }\n`,
  )

  function isolated(...args) {
    const script = `ip link set lo up && { socat TCP-LISTEN:4000,bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:"$0" >/dev/null 2>&1 & exec "$@"; }`
    const child = execa(
      'unshare',
      ['--map-root-user', '--net', 'sh', '-c', script, socket, process.execPath, BIN, ...args],
      {
        cwd: project.dir,
        env: project.env,
        extendEnv: false,
        reject: false,
        all: true,
        stdin: 'ignore',
        detached: true,
      },
    )
    onTestFinished(() => void project.run('kill', '-KILL', '--', `-${child.pid}`))
    return child
  }
  return { ...project, isolated, told }
}
