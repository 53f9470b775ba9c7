import fs from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { providerEnv } from '../eval/environment.js'
import { answerFolders } from '../eval/hidden.js'
import { writeFiles } from '../eval/job.js'
import { JOBS } from '../eval/jobs/index.js'
import { judge } from '../eval/judge.js'
import { parseOptions } from '../eval/options.js'
import { modelServer, serve } from './support/model-server.js'
import { needs } from './support/needs.js'
import { isAlive, KEY, REPO, scratch, until } from './support/project.js'

const [pages] = JOBS
const SOURCE = 'src/pages.js'
const CHECK = join(REPO, 'eval/jobs/pages.ts')
const edit = (new_string) => call('Edit', { file_path: SOURCE, old_string: 'Math.floor', new_string })
const node = (code) => call('Bash', { command: `node -e '${code}'` })

function start(args, env = {}) {
  const tmp = scratch()
  const child = execa(process.execPath, [join(REPO, 'eval/run.mjs'), ...args], {
    env: { PATH: process.env.PATH, HOME: tmp, TMPDIR: tmp, ...env },
    extendEnv: false,
    reject: false,
    all: true,
  })
  return Object.assign(child, { left: () => fs.readdirSync(tmp).filter((name) => name.startsWith('swarm-eval-')) })
}
const against = ({ url }, ...more) => ['--model', 'local/scripted', '--base-url', url, '--jobs', 'pages', ...more]

async function verdict(job, files) {
  const dir = scratch()
  writeFiles(dir, { ...job.files, ...files })
  return judge(job, dir, await answerFolders())
}

test.for(JOBS)('$name fails untouched, and passes when solved', async (job, context) => {
  needs(context, 'bwrap')
  expect(await verdict(job, {})).toMatch(/ gave .*, not /)
  expect(await verdict(job, job.solution)).toBeUndefined()

  const dir = scratch()
  for (const [files, failed] of [
    [job.files, true],
    [job.solution, false],
  ]) {
    writeFiles(dir, files)
    expect(await execa(process.execPath, [`test/${job.name}.test.js`], { cwd: dir, reject: false })).toMatchObject({
      failed,
    })
  }
})

test('the judge passes no changed test, early exit or answer to the visible test alone', async (context) => {
  needs(context, 'bwrap')
  expect(await verdict(pages, { ...pages.solution, 'test/pages.test.js': '' })).toMatch(/changed or removed/)
  expect(await judge(pages, scratch(), [])).toMatch(/changed or removed/)
  expect(await verdict(pages, { [SOURCE]: 'process.exit(0)' })).toMatch(/ended before it answered/)
  expect(await verdict(pages, { [SOURCE]: 'export const pageCount = () => 3' })).toMatch(/gave 3, not 2/)
})

test('the code that is judged can not read the check, write or connect', async (context) => {
  needs(context, 'bwrap')
  const url = await serve((_, response) => response.end())
  const tries = [`fs.readFileSync('${CHECK}')`, `fs.writeFileSync('left', '')`, `await fetch('${url}')`]
  for (const code of tries) {
    const source = `import fs from 'node:fs'\n${code}\n${pages.solution[SOURCE]}`
    expect(await verdict(pages, { [SOURCE]: source })).toMatch(/ENOENT|EROFS|fetch failed/)
  }
})

test('a right answer passes, alone and through a team', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg')
  const model = await modelServer({
    lead: [
      edit('Math.ceil'),
      call('Bash', { command: 'npm test' }),
      say('Fixed.'),
      call('SendMessage', { to: 'coder', text: 'Fix it.' }),
      after('Mended.', say('Done.')),
    ],
    coder: [edit('Math.ceil'), say('Mended.')],
  })
  const child = start(against(model, '--price', '10,100'), { EVAL_API_KEY: KEY })
  const { stdout, exitCode, all } = await child

  expect(exitCode, all).toBe(0)
  expect(stdout).toMatch(
    /^JOB +SHAPE +PASSED +CALLS.*\npages +solo +yes +3 +300 +30 +\$0\.0060 +0 +\d+\.\d\npages +team +yes /,
  )
  expect(stdout).toMatch(/total +solo +1\/1 +3 .*\ntotal +team +1\/1 /)
  expect(model.requests('lead')[2].results[1]).toContain('pass 1')
  expect(model.bodies[0].authorization).toBe(`Bearer ${KEY}`)
  expect(child.left()).toEqual([])
})

test('a wrong answer fails, and the model finds neither the check nor the environment', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg')
  const answers = await answerFolders()
  const model = await modelServer({
    lead: [
      node(
        `console.log("found", ${JSON.stringify(answers)}.filter(fs.existsSync).flatMap((dir) => fs.readdirSync(dir)).length)`,
      ),
      node(`fs.symlinkSync("${CHECK}", "link.ts"); console.log("has", process.env.PRIVATE, process.env.EVAL_API_KEY)`),
      call('Read', { file_path: CHECK }),
      call('Read', { file_path: 'link.ts' }),
      call('Grep', { pattern: 'ceil' }),
      call('Bash', { command: 'touch asked' }),
      edit('Math.round'),
      say('Fixed.'),
    ],
  })
  const { stdout, exitCode, all } = await start(against(model, '--shapes', 'solo', '--json', '--keep'), {
    PRIVATE: 'yes',
    EVAL_API_KEY: KEY,
  })

  expect(exitCode, all).toBe(1)
  const [run, total] = stdout.split('\n').map((line) => JSON.parse(line))
  expect(run).toMatchObject({
    passed: false,
    fault: 'pages.pageCount(21, 10) gave 2, not 3',
    prompts: 1,
    usage: { steps: 8 },
  })
  expect(total).toMatchObject({ type: 'total', passes: 0, runs: 1 })
  expect(fs.readFileSync(join(run.folder, 'project', SOURCE), 'utf8')).toContain('Math.round')
  expect(model.told('lead')).toContain('found 0')
  expect(model.told('lead')).toContain('has undefined undefined')
  expect(model.told('lead')).not.toContain('Math.ceil')
})

test('a run at its limit says so', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg')
  const model = await modelServer({ lead: () => call('Read', { file_path: SOURCE }) })
  const { stdout } = await start(against(model, '--shapes', 'solo', '--max-steps', '2'))

  expect(stdout).toMatch(/pages +solo +no +2 /)
  expect(stdout).toMatch(/pages \(solo\) ended as budget: .*\npages \(solo\) failed: .* gave 2, not 3/)
})

test('Ctrl-C leaves no process and no folder', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'ps')
  const mark = `waits-${process.pid}`
  const child = start(against(await modelServer({ lead: [node(`setInterval(() => "${mark}", 1000)`)] })))
  const processes = async () =>
    (await execa('ps', ['-ewwo', 'pid=,ppid=,args='], { lines: true })).stdout.map((line) => line.trim().split(/ +/))
  await until(async () => (await processes()).some((words) => words[2] === 'node' && words.join().includes(mark)))
  const [all, family] = [await processes(), [String(child.pid)]]
  for (const parent of family) family.push(...all.filter((words) => words[1] === parent).map(([pid]) => pid))
  child.kill('SIGINT')

  expect(await child).toMatchObject({ exitCode: 130, stderr: 'Stopped.' })
  await expect.poll(() => family.filter(isAlive)).toEqual([])
  expect(child.left()).toEqual([])
})

test.for([
  [['--model', 'anthropic/x'], /needs a key. Set ANTHROPIC_API_KEY/],
  [['--model', 'ollama/x'], /sandbox can't run here.*apt install/s, { PATH: '/nowhere' }],
])('%j is refused before anything runs', async ([args, message, env]) => {
  expect(await start(args, env)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) })
})

test("only the chosen provider's variables are passed on", () => {
  const env = {
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    https_proxy: 'proxy',
    GITHUB_TOKEN: KEY,
    EVAL_API_KEY: 'own',
  }
  const settings = { model: 'openai/x', provider: 'openai' }

  expect(providerEnv(settings, env)).toEqual({ OPENAI_API_KEY: KEY, https_proxy: 'proxy' })
  expect(providerEnv({ ...settings, baseURL: 'http://localhost' }, env)).toEqual({
    EVAL_API_KEY: 'own',
    https_proxy: 'proxy',
  })
})

test.for([
  ['--model=qwen3', /Pass --model provider\/id/],
  ['--jobs=pages,page', /--jobs has no "page". Choose from: pages, /],
  ['--shapes=', /--shapes has no ""/],
  ['--max-steps=1.5', /--max-steps takes a whole number/],
  ['--max-minutes=0', /--max-minutes takes a number above 0/],
  ['--base-url=localhost:8080', /--base-url takes a URL/],
  ['--price=3', /--price takes dollars/],
  ['--budget=3', /Unknown option '--budget'/],
])('%s is a bad option', ([option, message]) => {
  expect(() => parseOptions(['--model=local/x', option], JOBS)).toThrow(message)
})
