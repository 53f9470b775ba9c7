import * as z from 'zod'
import type { Tool } from '../../core/index.js'

const DEFAULT_TIMEOUT_MS = 120_000
const MAX_TIMEOUT_MS = 3_600_000

const input = z.object({
  command: z.string().min(1),
  timeout: z.number().positive().max(MAX_TIMEOUT_MS).optional().describe('Milliseconds. Default 120000'),
  background: z.boolean().optional().describe('For servers: returns at once, and writes to a log'),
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
  description:
    'Run a bash command. Each starts anew in your working directory, with no stdin. To read, search and edit files, prefer the other tools. Keep commands plain: one that is hard to judge waits for a person.',
  input,
  side: 'runtime',
  describe: ({ command }) => command,
  async run({ command, timeout = DEFAULT_TIMEOUT_MS, background }, { exec, signal }) {
    const request = { argv: ['bash', '-c', command], env: UNATTENDED }
    if (background)
      return `Started. It ends when you stop. Its output goes to ${(await exec({ ...request, background })).logPath}`
    const { exitCode, output, timedOut } = await exec({ ...request, timeoutMs: timeout, signal })
    if (exitCode === 0 && !timedOut) return output || '(no output)'
    const ending = timedOut
      ? `Timed out after ${timeout} ms, and was killed`
      : exitCode === null
        ? 'Killed by a signal'
        : `Exit code ${exitCode}`
    return { text: `${output}\n[${ending}]`.trimStart(), isError: true }
  },
}
