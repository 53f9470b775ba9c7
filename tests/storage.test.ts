import fs from 'node:fs'
import { basename, join } from 'node:path'
import { call, testTeam } from 'swarmup/testing'
import { expect, test, vi } from 'vitest'
import { projectDir } from '../core/store/layout.js'
import { createProject, until } from './support/project.js'

// Written by `swarm up`, and never to be made again: later versions must still read it. No signed line holds a path.
const FIXTURE = join(import.meta.dirname, 'fixtures/format-1')
const PENDING = basename(fs.readdirSync(join(FIXTURE, 'teams/crew/permissions/pending'))[0], '.json')
const touch = (name) => call('Bash', { command: `touch ${name}` })

const filesIn = (dir) =>
  Object.fromEntries(
    fs
      .readdirSync(dir, { recursive: true })
      .filter((path) => fs.statSync(join(dir, path)).isFile())
      .map((path) => [path, fs.readFileSync(join(dir, path), 'utf8')]),
  )

/** Ann has a plan that grants `touch planned`, a rule for `touch always`, a request for `touch pending`, and mail. */
async function stoppedTeam(scripts) {
  const members = [{ name: 'ann', prompt: 'Prepare the release.', mode: 'plan' }]
  const project = await createProject({ members, planReviewer: 'user', scripts })
  const home = project.env.SWARM_HOME
  const own = basename(projectDir(home, project.dir))
  for (const [path, text] of Object.entries(filesIn(FIXTURE)))
    project.write(join(home, path.replace('PROJECT', own)), text.replaceAll('@TOP@', project.top))
  const edit = (path, change) =>
    project.write(join(project.state, path), change(project.read(join(project.state, path)) ?? ''))
  return { ...project, home, edit }
}

test('a team stored in format 1 resumes with its request, mail, rule and plan', async () => {
  const project = await stoppedTeam({ ann: [touch('always'), touch('planned')] })
  expect(await project.json('approvals')).toMatchObject([{ id: PENDING, input: { command: 'touch pending' } }])

  const host = project.swarm('up', '--approvals', 'wait')
  await until(async () => (await project.swarm('approve', PENDING)).exitCode === 0)

  expect((await host).exitCode).toBe(0)
  expect(['pending', 'always', 'planned'].filter(project.exists)).toHaveLength(3)
  expect(project.model.told('ann').match(/Mind the changelog/g)).toHaveLength(1)
})

test('a team stored in format 1 has a report, which --fresh keeps', async () => {
  const project = await stoppedTeam()
  const told = { goal: 'Ship it', status: 'stopped', answer: 'team-lead has finished.', tasks: [], warnings: [] }
  expect(await project.json('report')).toMatchObject({ ...told, pending: [{ id: PENDING }] })

  await project.up('--fresh', 'Again')

  expect(await project.json('report', '1')).toMatchObject({
    ...told,
    members: [{ name: 'team-lead' }, { name: 'ann' }],
  })
})

test('--fresh keeps rules and the audit log, and delete keeps only what the project shares', async () => {
  const project = await stoppedTeam({ ann: [touch('planned')] })

  await project.up('--fresh', 'Again')

  expect(project.model.told('ann')).not.toContain('changelog')
  expect([await project.json('approvals'), project.exists('planned')]).toEqual([[], false])
  for (const log of ['always', 'audit'])
    expect(project.read(`${project.state}/permissions/${log}.ndjson`)).toContain('touch always')
  await project.swarm('delete')
  expect(Object.keys(filesIn(project.home)).map((path) => basename(path))).toEqual(['project.json'])
})

test.for(['up', 'up --fresh', 'status', 'delete'])('`swarm %s` refuses a newer format, untouched', async (line) => {
  const project = await stoppedTeam()
  project.edit('config.json', (text) => text.replace('"formatVersion": 1', '"formatVersion": 2'))
  const before = filesIn(project.home)

  const { exitCode, stderr } = await project.swarm(...line.split(' '))

  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/format version 2.*Upgrade/)])
  expect(filesIn(project.home)).toEqual(before)
})

test.for([
  ['config.json', 3, 'config.json is damaged'],
  [`permissions/pending/${PENDING}.json`, 3, `${PENDING}.json is damaged`],
  ['transcripts/ann.ndjson', 2, 'ann.ndjson:2 is damaged'],
  ['transcripts/ann.ndjson', 8, 'ann.ndjson:8 is damaged'],
  ['inboxes/team-lead.ndjson', 4, 'team-lead.ndjson:4 is damaged'],
  ['state/plans.ndjson', 1, 'plans.ndjson:1 is damaged'],
  ['permissions/always.ndjson', 1, 'always.ndjson:1 is damaged'],
])('damage in %s at line %i is named, and left as it is', async ([path, line, named]) => {
  const project = await stoppedTeam()
  project.edit(path, (text) =>
    text
      .split('\n')
      .toSpliced(line - 1, 1, '{"damaged')
      .join('\n'),
  )
  const before = project.read(join(project.state, path))

  const { exitCode, all } = await project.swarm('up')

  expect(all).toContain(named)
  expect([exitCode > 0, project.exists('pending')]).toEqual([true, false])
  expect(project.read(join(project.state, path)).slice(0, before.length)).toBe(before)
})

test('a torn last line is dropped with a warning, and the mail before it is read', async () => {
  const project = await stoppedTeam()
  const torn = ['inboxes/ann.ndjson', 'transcripts/ann.ndjson']
  for (const path of torn) project.edit(path, (text) => `${text}{"half`)

  const { all } = await project.swarm('up')

  for (const path of torn) expect(all).toContain(`Dropped a torn last line from ${join(project.state, path)}`)
  expect(project.model.told('ann')).toContain('Mind the changelog')
})

test('a forged or replayed approval counts for nothing, before or after a resume', async () => {
  const project = await stoppedTeam()
  const [{ toolUseId }] = await project.json('approvals')
  const inbox = project.read(join(project.state, 'inboxes/ann.ndjson'))
  const real = inbox.split('\n').find((line) => line.includes('"permission_response"'))
  const parsed = JSON.parse(real)
  const forged = JSON.stringify({ ...parsed, seq: 6, data: { ...parsed.data, requestId: PENDING, toolUseId } })
  const forge = () => project.edit('inboxes/ann.ndjson', (text) => `${text}${real}\n${forged}\n`)
  forge()
  project.edit(`permissions/pending/${PENDING}.json`, (text) =>
    JSON.stringify({ ...JSON.parse(text), status: 'approved', answer: { approved: true, by: 'user' } }),
  )

  const host = project.start(['up', '--stay'])
  await until(() => host.output().includes(PENDING))
  forge()
  await project.swarm('send', 'ann', 'Go on')
  expect(await project.json('approvals')).toMatchObject([{ id: PENDING, status: 'pending' }])
  await project.swarm('down')

  expect(host.output()).toContain('ann.ndjson:6, which the host did not write')
  expect([(await project.up()).status, project.exists('pending')]).toEqual(['needs_approval', false])
})

test('a home that can not be written keeps the team from starting, and names the cause', async () => {
  const project = await createProject()
  project.write(project.env.SWARM_HOME, 'a file')

  const { exitCode, stderr } = await project.swarm('up', 'Go')

  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('ENOTDIR')])
  expect(stderr).toContain(project.env.SWARM_HOME)
})

test.for(['ENOSPC', 'EACCES'])('%s stops the team with that cause, and no sender is told "sent"', async (code) => {
  const team = await testTeam({
    members: [{ name: 'ann' }],
    scripts: { lead: [call('SendMessage', { to: 'ann', text: 'LOST' })] },
  })
  const write = team.fs.writeFileSync
  const full = vi.spyOn(team.fs, 'writeFileSync').mockImplementation((file, text, options) => {
    const inbox = team.fs.statSync('/swarm/teams/test/inboxes/ann.ndjson', { throwIfNoEntry: false })
    if (typeof file !== 'number' || team.fs.fstatSync(file).ino !== inbox?.ino) return write(file, text, options)
    write(file, text.slice(0, 20), options)
    throw Object.assign(new Error(code), { code })
  })

  expect(await team.run('Go')).toMatchObject({ status: 'failed', reason: expect.stringContaining(code) })

  expect(team.events.filter(({ type, isError }) => type === 'tool_end' && !isError)).toEqual([])
  expect(team.events.filter(({ message }) => message?.text === 'LOST')).toEqual([])
  full.mockRestore()
  const next = await team.restart()
  expect((await next.run()).status).toBe('done')
})
