import * as z from 'zod'
import type { Tool } from '../../core/index.js'

const DEFAULT_TIMEOUT_MS = 120_000
const MAX_TIMEOUT_MS = 3_600_000
// Models put quick commands in the background too, and a server may fail as it starts. Neither should pass for running.
const START_MS = 1500

const input = z.object({
  command: z.string().min(1).describe('A shell line, such as: npm test'),
  timeout: z.number().positive().max(MAX_TIMEOUT_MS).optional().describe('Milliseconds. Default 120000'),
  background: z.boolean().optional().describe('Only for servers and watchers: leaves it running, and writes to a log'),
  unsandboxed: z.boolean().optional().describe('Only after a sandbox blocked it: runs outside, if a person agrees'),
})

// Nobody is there to answer a prompt, page or edit.
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  NO_COLOR: '1',
  CDPATH: '',
}

export const bashTool: Tool<z.infer<typeof input>> = {
  name: 'Bash',
  standsInFor: [
    'shell',
    'shell_command',
    'local_shell',
    'exec_command',
    'execute_command',
    'execute_bash',
    'run_command',
    'run_shell_command',
    'run_terminal_cmd',
  ],
  description:
    'Run a bash command. Each starts anew in your working directory, with no stdin. To read, search and edit files, prefer the other tools. Keep commands plain: one that is hard to judge waits for a person.',
  input,
  side: 'runtime',
  describe: ({ command }) => command,
  async run({ command, timeout = DEFAULT_TIMEOUT_MS, background, unsandboxed }, { exec, signal }) {
    const how = background ? { background, waitMs: START_MS } : { timeoutMs: timeout, signal }
    const { exitCode, output, timedOut, logPath } = await exec({
      argv: ['bash', '-c', command],
      env: UNATTENDED,
      unsandboxed,
      ...how,
    })
    if (logPath) return `Started. It ends when you stop. Its output goes to ${logPath}`
    if (exitCode === 0 && !timedOut) return output || '(no output)'
    const ending = timedOut
      ? `Timed out after ${timeout} ms, and was killed`
      : exitCode === null
        ? 'Killed by a signal'
        : `Exit code ${exitCode}`
    return { text: `${output}\n[${ending}]`.trimStart(), isError: true }
  },
}
