import { appendFileSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import type { SwarmEvent, Usage } from 'swarmup'
import { masked, otherRuns, REPO, SCRATCH_PREFIX } from './hidden.js'
import { writeFiles, type Job } from './job.js'
import { judge } from './judge.js'
import type { Settings, Shape } from './options.js'
import { addUsage, NO_USAGE, type Run } from './report.js'
import type { Setup } from './team.js'

export interface Context {
  settings: Settings
  /** The provider's variables. */
  env: NodeJS.ProcessEnv
  answers: string[]
  signal: AbortSignal
  onStart(): void
}

// How long a host may take to stop, at its limit or when told to, before it is killed.
const GRACE_MS = 30_000

export const newScratch = (): string => realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)))

export async function removeScratch(scratch: string): Promise<void> {
  // A command may have left a folder that can't be listed or emptied.
  await execa('chmod', ['-R', 'u+rwX', scratch], { reject: false })
  await execa('rm', ['-rf', scratch])
}

/** Runs one job in one shape, in `scratch`, and judges it. Throws if the team could not start, or on the signal. */
export async function attempt(job: Job, shape: Shape, scratch: string, context: Context): Promise<Run> {
  const { settings, answers, signal } = context
  const how = await prepare(job, { ...settings, shape, scratch, answers }, context.env)
  const goal = `${job.goal}\n\nLeave the files that are in test/ as they are. You may add new ones.`
  const startedAt = Date.now()
  const up = [process.execPath, join(REPO, 'dist/swarm.js'), 'up', '--json', '--approvals=deny', '--', goal]
  // The team's sandbox lets a command read all that the host can.
  const host = execa('bwrap', masked([...answers, ...otherRuns(scratch)], up), {
    ...how,
    buffer: { stdout: false },
    reject: false,
    cancelSignal: signal,
    timeout: Math.min(Math.ceil(settings.maxMinutes * 60_000) + GRACE_MS, 2 ** 31 - 1),
    forceKillAfterDelay: GRACE_MS,
  })
  let [started, prompts] = [false, 0]
  let usage: Usage = NO_USAGE
  let result: Extract<SwarmEvent, { type: 'result' }> | undefined
  for await (const line of host) {
    const event = eventOf(line)
    if (event?.type !== 'text_delta') appendFileSync(join(scratch, 'events.jsonl'), `${line}\n`)
    if (event?.type === 'started') {
      started = true
      context.onStart()
    }
    if (event?.type === 'decision' && event.entry.asked) prompts++
    if (event?.type === 'step_end' && event.usage) usage = addUsage(usage, event.usage)
    if (event?.type === 'result') result = event
  }
  const { stderr, exitCode, signal: killer } = await host
  const minutes = (Date.now() - startedAt) / 60_000
  signal.throwIfAborted()
  if (!started) throw new Error(`The team could not start. ${result?.reason ?? stderr}`)

  const fault = await judge(job, how.cwd, answers, signal)
  signal.throwIfAborted()
  const status = result?.status ?? 'crashed'
  const reason = result ? result.reason : `The host ended with ${killer ?? exitCode}. ${stderr.slice(-300)}`
  const [passed, total] = [!fault, result?.usage ?? usage]
  return { type: 'run', job: job.name, shape, passed, fault, status, reason, usage: total, prompts, minutes }
}

/** Makes the job's git repo and home, and returns how to run a program there. */
async function prepare(job: Job, setup: Setup, providerEnv: NodeJS.ProcessEnv) {
  const inScratch = (name: string): string => join(setup.scratch, name)
  const folders = { HOME: inScratch('home'), SWARM_HOME: inScratch('state'), TMPDIR: inScratch('tmp') }
  for (const folder of Object.values(folders)) mkdirSync(folder)
  const env = { ...providerEnv, ...folders, PATH: process.env.PATH, LANG: 'C.UTF-8' }
  const how = { cwd: inScratch('project'), env, extendEnv: false, stdin: 'ignore' } as const

  writeFiles(setup.scratch, {
    'home/.gitconfig': '[user]\nname = eval\nemail = eval@example.com\n',
    'setup.mjs': `export default ${JSON.stringify(setup, null, 2)}\n`,
  })
  writeFiles(how.cwd, {
    ...job.files,
    '.gitignore': 'swarm.config.ts\n',
    'swarm.config.ts': `import { evalConfig } from ${JSON.stringify(join(REPO, 'eval/team.ts'))}\nimport setup from '../setup.mjs'\n\nexport default evalConfig(setup)\n`,
  })
  await execa('git', ['init', '-qb', 'main'], how)
  await execa('git', ['add', '-A'], how)
  await execa('git', ['commit', '-qm', 'Start'], how)
  return how
}

/** A killed host may leave half a line. */
function eventOf(line: string): SwarmEvent | undefined {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}
