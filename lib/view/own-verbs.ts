import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { SwarmError, type TeamPaths } from '../../core/index.js'
import type { Report } from '../report/shape.js'

// The UIs get the report and the landed diff as a stranger would: by running `swarm`.

const TIME_LIMIT_MS = 60_000
const MAX_REPORT_BYTES = 64 * 1024 * 1024
const MAX_DIFF_BYTES = 2 * 1024 * 1024

/** A running team's `Swarm`, or a `StoredTeam`. */
interface Located {
  paths: Pick<TeamPaths, 'root' | 'home'>
}

function runVerb({ paths }: Located, args: string[], maxBuffer: number): Promise<{ output: string; isCut: boolean }> {
  // The build puts every chunk beside the command.
  const command = fileURLToPath(new URL('swarm.js', import.meta.url))
  const env = { ...process.env, SWARM_HOME: paths.home, NO_COLOR: '1' }
  return new Promise((resolve, reject) => {
    const options = { cwd: paths.root, env, maxBuffer, timeout: TIME_LIMIT_MS }
    execFile(process.execPath, [command, ...args], options, (error, output, complaint) => {
      const isCut = error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER'
      if (!error || isCut) return resolve({ output, isCut })
      const why = error.killed ? `\`swarm ${args[0]}\` took over a minute.` : complaint.trim() || error.message
      return reject(new SwarmError('VERB_FAILED', why))
    })
  })
}

/** Rejects with what `swarm report` said, if it failed. With `hasEnded`, a host that is about to exit counts as gone. */
export async function readReport(team: Located, { hasEnded = false } = {}): Promise<Report> {
  const { output, isCut } = await runVerb(
    team,
    ['report', '--json', ...(hasEnded ? ['--ended'] : [])],
    MAX_REPORT_BYTES,
  )
  if (isCut) throw new SwarmError('VERB_FAILED', 'The report is too large to show here. `swarm report` prints it.')
  return JSON.parse(output) as Report
}

/** What a task landed, or without one, all that awaits merging. A long diff is cut at the end of a line. */
export async function readDiff(team: Located, task?: string): Promise<{ diff: string; isCut?: boolean }> {
  const { output, isCut } = await runVerb(team, ['diff', ...(task ? [`--task=${task}`] : [])], MAX_DIFF_BYTES)
  return isCut ? { diff: output.slice(0, output.lastIndexOf('\n') + 1), isCut } : { diff: output }
}
