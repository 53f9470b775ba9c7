import fs from 'node:fs'
import { join } from 'node:path'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from './support/needs.js'
import { createProject, REPO, until } from './support/project.js'
import { openScreen } from './support/screen.js'

const withVerbs = (...verbs) =>
  createProject({
    plugins: [
      `{ name: 'x', async apply(swarm) { await new Promise((done) => setTimeout(done, 20)); for (const verb of [${verbs}]) swarm.commands.add(verb) } }`,
    ],
  })

async function withReleases(config) {
  const project = await createProject({ ...config, plugins: ['releases()'] })
  project.write('releases.ts', fs.readFileSync(join(REPO, 'examples/plugins/releases.ts'), 'utf8'))
  fs.mkdirSync(project.path('node_modules'))
  fs.symlinkSync(join(REPO, 'node_modules/zod'), project.path('node_modules/zod'))
  project.write('swarm.config.ts', `import { releases } from './releases.ts'\n${project.read('swarm.config.ts')}`)
  return project
}
const ask = (version) => call('AskToRelease', { version })

test('a verb from an async apply has parsed arguments, sub-verbs and help', async () => {
  const project = await withVerbs(
    `{ name: 'notes add', description: 'Keep a note', positionals: { id: { required: true }, text: { variadic: true } },
       options: { dryRun: { type: 'boolean', description: 'Change nothing' }, keep: { type: 'number', default: 3 } },
       run(args, { print }) { print(JSON.stringify(args)); return 5 } }`,
  )

  const added = await project.swarm('notes', 'add', '007', '1e3', '--dry-run', '--', '-x')
  expect(added.exitCode, added.all).toBe(5)
  expect(JSON.parse(added.stdout)).toEqual({ id: '007', text: ['1e3', '-x'], dryRun: true, keep: 3 })
  expect((await project.swarm('notes', 'add', '--help')).stdout).toMatch(/Keep a note[^]*--dry-run +Change nothing/)
  for (const [words, error] of [
    [[], 'Name one of: add'],
    [['add', 'a', '--kept'], 'Unknown argument: kept'],
    [['add', 'a', '--keep', 'many'], '--keep takes a number'],
  ])
    expect(await project.swarm('notes', ...words)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(error),
    })
})

test('a clash with a standard verb is reported, and stops no team', async () => {
  const project = await withVerbs("{ name: 'tasks', description: '', run: () => 9 }")
  const clash = expect.stringContaining('verb "tasks" can never run')

  expect(await project.json('doctor')).toContainEqual({ check: 'verbs', status: 'note', text: clash })
  const { status, events } = await project.up('Go')
  expect(status).toBe('done')
  expect(events).toContainEqual(expect.objectContaining({ level: 'warning', text: clash }))
  expect((await project.swarm('tasks')).stdout).toBe('There are no tasks.')
})

test('the example’s verb steers the running host, and reads a stopped team', async () => {
  const project = await withReleases({ scripts: { lead: [ask('1.0'), ask('1.1'), say('Done.')] } })
  const host = project.start(['up', '--stay', 'Go'])
  const [{ id }] = await until(async () => host.output().includes('[release]') && project.json('approvals'))
  expect((await project.swarm('approvals')).stdout).toContain('wants AskToRelease [release]')

  const byMember = await project.start(['freeze', 'no'], { env: { ...project.env, SWARM_MEMBER: 'coder' } })
  expect(byMember).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Only the user') })
  expect((await project.swarm('freeze', 'an', 'audit')).all).toBe('Releases are frozen: an audit')
  await project.swarm('approve', id)
  await until(() => /Go ahead[^]*frozen: an audit/.test(project.model.told('lead')))

  await project.swarm('down')
  expect((await project.swarm('freeze')).all).toBe('Releases are frozen: an audit')
  expect(await project.swarm('freeze', '--lift')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is not running'),
  })
})

test('the terminal shows a request’s topic', async (context) => {
  needs(context, 'tmux')
  const project = await withReleases({ scripts: { lead: [ask('1.0')] } })

  await openScreen(project, ['up', 'Go']).shows('wants AskToRelease [release]')
})
