import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { execa } from 'execa'
import { masks } from './hidden.js'
import type { Job } from './job.js'

const JUDGE_MS = 30_000
const MARK = 'answer:'

// It gets the questions and never the answers, so the model's code can pass only by giving the right values.
const PROBE = `
import { writeSync } from 'node:fs'
const { modules, expressions } = JSON.parse(process.argv[1])
const tell = (text) => writeSync(1, '\\n${MARK}' + text + '\\n')
const scope = { thrown: async (run) => { try { await run() } catch (error) { return error.name } } }
for (const expression of expressions) {
  try {
    for (const [name, path] of Object.entries(modules)) scope[name] = await import('/project/' + path)
    tell(JSON.stringify(await new Function(...Object.keys(scope), 'return ' + expression)(...Object.values(scope))))
  } catch (error) {
    tell(JSON.stringify({ threw: String(error) }))
  }
}
process.exit()`

/** Why the work in `dir` fails the job, or nothing if it passes. `answers` are folders that its code must not read. */
export async function judge(
  job: Job,
  dir: string,
  answers: string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  for (const [path, text] of Object.entries(job.files))
    if (path.startsWith('test/') && !holds(join(dir, path), text)) return `${path} was changed or removed`

  const questions = JSON.stringify({ modules: job.modules, expressions: job.check.map(([expression]) => expression) })
  const { stdout, stderr, timedOut } = await execa(
    'bwrap',
    [...cell(dir, answers), process.execPath, '--input-type=module', '--eval', PROBE, questions],
    {
      env: { PATH: process.env.PATH },
      extendEnv: false,
      stdin: 'ignore',
      timeout: JUDGE_MS,
      maxBuffer: 10_000_000,
      cancelSignal: signal,
      killSignal: 'SIGKILL',
      reject: false,
    },
  )
  const given = stdout.split('\n').flatMap((line) => (line.startsWith(MARK) ? line.slice(MARK.length) : []))
  for (const [index, [expression, expected]] of job.check.entries()) {
    const text = given[index]
    if (text === undefined)
      return `the code ${timedOut ? 'hung' : 'ended'} before it answered ${expression} ${stderr.slice(-200)}`.trim()
    if (!isDeepStrictEqual(parsed(text), expected))
      return `${expression} gave ${text.slice(0, 200)}, not ${JSON.stringify(expected)}`
  }
}

/** No network, home or sockets: only Node, the system's libraries, and the project to read. */
function cell(dir: string, answers: string[]): string[] {
  const system = ['/usr', '/lib', '/lib64', '/nix/store', '/etc/ld.so.cache']
  const node = [process.execPath, join(process.execPath, '../../lib')]
  return [
    ['--unshare-all', '--die-with-parent', '--new-session', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp'],
    [...system, ...node].flatMap((path) => ['--ro-bind-try', path, path]),
    masks(answers),
    ['--ro-bind', dir, '/project', '--chdir', '/project', '--'],
  ].flat()
}

function holds(path: string, text: string): boolean {
  try {
    // The model may have left a pipe or a huge file there.
    const stat = lstatSync(path)
    return stat.isFile() && stat.size === Buffer.byteLength(text) && readFileSync(path, 'utf8') === text
  } catch {
    return false
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
