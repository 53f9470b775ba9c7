import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTeam } from '../dist/index.js'
import { bigProject, msOf } from './big-repo.mjs'
import { median } from './scratch.mjs'

// [what, tool, input, ripgrep's arguments, lines]
const SEARCHES = [
  ['a word', 'Grep', { pattern: 'legacyCharge' }, ['-n', 'legacyCharge'], 50],
  [
    'an expression, in any case',
    'Grep',
    { pattern: 'legacy\\w+\\(\\d+', '-i': true },
    ['-ni', 'legacy\\w+\\(\\d+'],
    50,
  ],
  ['a word in `*.ts`', 'Grep', { pattern: 'legacyCharge', glob: '*.ts' }, ['-n', '-g', '*.ts', 'legacyCharge'], 50],
  ['`**/*.proto`', 'Glob', { pattern: '**/*.proto' }, ['--files', '-g', '**/*.proto'], 200],
]
const source = (lines) => Array.from({ length: lines }, (_, n) => `const value${n} = compute(input, ${n})\n`).join('')
const LARGE = { 'large.ts': source(25_000), 'huge.ts': source(450_000), 'slow.txt': `${'a'.repeat(80)}!` }
const edit = (file_path) => ({ file_path, old_string: 'value77 =', new_string: 'other77 =' })
const HEAVY = {
  'a pattern that never ends': [['Grep', { pattern: '^(a+)+$', path: 'slow.txt' }]],
  'a command that prints 50 MB': [['Bash', { command: 'yes a line of output | head -c 50000000' }]],
  ...Object.fromEntries(
    Object.entries({ 'a 1 MB file': 'large.ts', 'a 19 MB file': 'huge.ts' }).map(([what, path]) => [
      `\`Grep\`, \`Read\` and \`Edit\` of ${what}`,
      [
        ['Grep', { pattern: 'value77 ', path }],
        ['Read', { file_path: path }],
        ['Edit', edit(path)],
      ],
    ]),
  ),
}

async function longestPause(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 })
  delays.enable()
  await sleep(10)
  await work()
  await sleep(10)
  delays.disable()
  return delays.max / 1e6
}

async function asMember({ dir, env }, PATH, work) {
  let rows
  const agent = async ({ call }) => void (rows = await work(call))
  const config = { mode: 'bypassPermissions', lead: { agent } }
  const { status, reason } = await createTeam(config, { cwd: dir, home: env.SWARM_HOME, env: { PATH } }).run('Search')
  assert.equal(status, 'done', reason)
  return rows
}

export default async function measure() {
  const project = bigProject()
  fs.mkdirSync(`${project.dir}/.git`)
  const rg = (args) => execFileSync('rg', [...args, '.'], { cwd: project.dir, env: project.env })
  const results = []
  const pauses = []
  const ratios = await asMember(project, process.env.PATH, async (call) => {
    const rows = []
    for (const [what, tool, input, args, lines] of SEARCHES) {
      const [ours, theirs] = [[], []]
      let text
      for (let round = 0; round < 5; round++) {
        pauses.push(
          await longestPause(async () => ours.push(await msOf(async () => ({ text } = await call(tool, input))))),
        )
        theirs.push(await msOf(() => rg(args)))
      }
      assert.equal(text.split('\n').length, lines)
      results.push(text)
      rows.push([
        `\`${tool}\` for ${what}, over \`rg\` (${Math.round(median(theirs))} ms)`,
        median(ours) / median(theirs),
        'x',
        2,
      ])
    }
    return rows
  })
  const plainMs = await asMember(project, '/nowhere', async (call) => {
    const [[, tool, input]] = SEARCHES
    let ms
    pauses.push(
      await longestPause(
        async () => (ms = await msOf(async () => assert.equal((await call(tool, input)).text, results[0]))),
      ),
    )
    return ms
  })
  for (const [path, text] of Object.entries(LARGE)) project.write(path, text)
  const heavy = await asMember(project, process.env.PATH, async (call) => {
    const rows = []
    for (const [what, calls] of Object.entries(HEAVY)) {
      const pause = await longestPause(async () => {
        for (const [tool, input] of calls) {
          const { isError, text } = await call(tool, input)
          assert.equal(Boolean(isError), input.path === 'slow.txt', text)
        }
      })
      rows.push([`Longest pause for others in ${what}`, pause, 'ms', 100])
    }
    return rows
  })
  project.remove()
  return [
    ...ratios,
    ['The first of these with no ripgrep installed', plainMs / 1000, 's'],
    ['Longest pause for others in all those searches', Math.max(...pauses), 'ms', 100],
    ...heavy,
  ]
}
