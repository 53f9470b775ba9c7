import { constants } from 'node:os'
import { execa } from 'execa'
import { messageOf, printable } from 'swarmup'
import { attempt, newScratch, removeScratch, type Context } from './attempt.js'
import { providerEnv } from './environment.js'
import { answerFolders, masked } from './hidden.js'
import { writeFiles } from './job.js'
import { JOBS } from './jobs/index.js'
import { judge } from './judge.js'
import { help, parseOptions, type Options } from './options.js'
import { HEAD, notes, row, totals, type Run } from './report.js'

const stop = new AbortController()
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, () => stop.abort(constants.signals[name]))
process.stdout.on('error', () => stop.abort(constants.signals.SIGPIPE))

try {
  const options = parseOptions(process.argv.slice(2), JOBS)
  if (options) process.exitCode = (await evaluate(options)) ? 0 : 1
  else console.log(help(JOBS))
} catch (error) {
  console.error(stop.signal.aborted ? 'Stopped.' : printable(messageOf(error)))
  process.exitCode = stop.signal.aborted ? 128 + stop.signal.reason : 2
}

/** Whether every run passed. */
async function evaluate({ settings, jobs, shapes, keep, json }: Options): Promise<boolean> {
  const env = providerEnv(settings, process.env)
  const answers = await answerFolders()
  await checkMachine(jobs, answers)
  const runs: Run[] = []
  const onStart = (): void => void (json || runs.length > 0 || console.log(HEAD))
  const context: Context = { settings, env, answers, signal: stop.signal, onStart }
  try {
    for (const job of jobs)
      for (const shape of shapes) {
        stop.signal.throwIfAborted()
        const scratch = newScratch()
        try {
          const run = { ...(await attempt(job, shape, scratch, context)), folder: keep ? scratch : undefined }
          runs.push(run)
          console.log(json ? JSON.stringify(run) : row(run))
        } catch (error) {
          if (keep) console.error(`${job.name} (${shape}) is kept in ${scratch}`)
          throw error
        } finally {
          if (!keep) await removeScratch(scratch)
        }
      }
  } finally {
    const blocks = json
      ? [totals(runs).map((total) => JSON.stringify(total))]
      : [totals(runs).map(row), runs.flatMap(notes)]
    for (const lines of blocks) if (lines.length > 0) console.log(`${json ? '' : '\n'}${lines.join('\n')}`)
  }
  return runs.every(({ passed }) => passed)
}

/** A machine that can't run commands or the judge would fail every job, and the model would get the blame. */
async function checkMachine(jobs: Options['jobs'], answers: string[]): Promise<void> {
  const nested = await execa('bwrap', masked(answers, ['bwrap', ...masked([], ['true'])]), { reject: false })
  if (nested.failed)
    throw new Error(
      `The sandbox can't run here: ${nested.stderr || nested.originalMessage}\nThe eval needs Linux, bubblewrap, socat and ripgrep (apt install bubblewrap socat ripgrep), and the right to make one user namespace inside another.`,
    )
  for (const job of jobs) {
    const scratch = newScratch()
    try {
      writeFiles(scratch, { ...job.files, ...job.solution })
      const fault = await judge(job, scratch, answers, stop.signal)
      if (fault) throw new Error(`The judge does not work here. It fails the right answer to ${job.name}: ${fault}`)
    } finally {
      await removeScratch(scratch)
    }
  }
}
