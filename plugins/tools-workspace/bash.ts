import { stripVTControlCharacters } from 'node:util'
import * as z from 'zod'
import type { ExecResult, Swarm, Tool, ToolResult } from '../../core/index.js'
import { otherFolder } from '../../lib/command-folder.js'
import { endingOf, Job, type JobsOf } from './background-jobs.js'

const DEFAULT_TIMEOUT_MS = 120_000
const MAX_TIMEOUT_MS = 3_600_000
// Models put quick commands in the background too, and a server may fail as it starts. Neither should pass for running.
const START_MS = 1500

const input = z.object({
  command: z.string().min(1).describe('A shell line, such as: npm test'),
  cwd: z.string().optional(),
  timeout: z.number().positive().max(MAX_TIMEOUT_MS).optional().describe('Milliseconds. Default 120000'),
  background: z.boolean().optional().describe('For servers and long builds: leaves it running'),
  unsandboxed: z.boolean().optional().describe('Only after a sandbox blocked it: runs outside, if a person agrees'),
})

// Nobody is there to answer a prompt, page or edit. NO_COLOR is left out: some projects' tests fail under it.
const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0', CDPATH: '' }

export const bashTool = ({ system, secrets }: Swarm, jobsOf: JobsOf): Tool<z.infer<typeof input>> => ({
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
    'Run a bash command. Each starts anew in your working directory, with no stdin. To read, search and edit files, prefer the other tools.',
  input,
  aliases: {
    cmd: 'command',
    workdir: 'cwd',
    working_directory: 'cwd',
    directory: 'cwd',
    dir_path: 'cwd',
    timeout_ms: 'timeout',
    run_in_background: 'background',
    is_background: 'background',
    dangerouslyDisableSandbox: 'unsandboxed',
  },
  side: 'runtime',
  paths: ({ cwd }) => (cwd ? [cwd] : []),
  describe: ({ command, cwd }) => (cwd ? `# in ${JSON.stringify(cwd)}\n${command}` : command),
  async run({ command, timeout, background, unsandboxed, ...given }, { exec, signal, member }) {
    const cwd = otherFolder(system, member.cwd, given.cwd)
    if (cwd && !system.fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      return { text: `There is no folder ${cwd}, so the command was not run.`, isError: true }
    const request = { argv: ['bash', '-c', command], cwd, env: UNATTENDED, unsandboxed }
    if (!background) {
      const timeoutMs = timeout ?? DEFAULT_TIMEOUT_MS
      return resultOf(await exec({ ...request, timeoutMs, signal }), timeoutMs)
    }

    const job = new Job(secrets.mask(command))
    // Until the call returns, the member has no id to stop it by.
    signal.addEventListener('abort', job.stop)
    const started = await exec({ ...request, background, waitMs: START_MS, watch: job.watch }).finally(() =>
      signal.removeEventListener('abort', job.stop),
    )
    if (!started.logPath) return resultOf(started)
    jobsOf(member).set(job.id, job)
    job.logPath = started.logPath
    const limit = timeout ? ' `timeout` does not apply in the background.' : ''
    return `Started ${job.id}. You get mail when it ends. BashOutput reads it, waits for it or stops it.${limit} Its output goes to ${job.logPath}`
  },
})

function resultOf({ exitCode, timedOut, ...result }: ExecResult, timeoutMs?: number): string | ToolResult {
  const output = stripVTControlCharacters(result.output)
  if (exitCode === 0 && !timedOut) return output || '(no output)'
  const ending = timedOut ? `Timed out after ${timeoutMs} ms, and was killed` : endingOf(exitCode)
  return { text: `${output && `${output}\n`}[${ending}]`, isError: true }
}
