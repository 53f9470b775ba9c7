import fs from 'node:fs'
import { join } from 'node:path'
import { call, say } from 'swarmup/testing'
import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { BIN, createProject, isAlive, KEY, until } from '../../tests/support/project.js'
import { openScreen } from '../../tests/support/screen.js'

beforeEach((context) => needs(context, 'tmux'))

const named = (...names) => names.map((name) => ({ name }))
const statesOf = async (project) =>
  Object.fromEntries((await project.json('status')).members.map(({ name, state }) => [name, state]))
const allIdle = (project, count) =>
  until(async () => Object.values(await statesOf(project)).filter((state) => state === 'idle').length === count)

function teamServer(project) {
  const sockets = join(project.top, `tmux-${process.getuid()}`)
  const socket = join(
    sockets,
    fs.readdirSync(sockets).find((name) => name.startsWith('swarm-')),
  )
  const tmux = (...args) => project.run('tmux', '-S', socket, ...args).stdout
  const panes = () =>
    Object.fromEntries(
      tmux('list-panes', '-a', '-F', '#{pane_title} #{pane_id}')
        .split('\n')
        .filter(Boolean)
        .map((row) => row.split(' ')),
    )
  return { tmux, panes, text: (name) => tmux('capture-pane', '-p', '-J', '-t', panes()[name]) }
}

test('a pane shows its member at work and takes mail; closing it stops the member, and another can start', async () => {
  const ann = [say('Hello \x1b[2J there'), call('Bash', { command: 'touch x' })]
  const project = await createProject({
    folder: `it's a "#{x}"; $HOME`,
    backend: 'tmux',
    members: [{ name: 'ann', prompt: 'Go' }, { name: 'bob' }],
    scripts: { ann },
  })
  await project.swarm('up', '--detach')
  await until(() => project.model.told('lead').includes('Hello'))
  await allIdle(project, 3)
  const { tmux, panes, text } = teamServer(project)

  tmux('send-keys', '-t', panes().ann, 'make x', 'Enter')
  await until(() => /Hello \\x1b\[2J there.*← user: make x.*waits for approval/s.test(text('ann')))
  expect(tmux('show-environment', '-g')).not.toContain(KEY)
  await openScreen(project, ['attach', '--panes']).shows('bob')

  tmux('kill-pane', '-t', panes().ann)
  await until(async () => (await statesOf(project)).ann === 'stopped')
  expect(await project.json('approvals')).toEqual([])
  expect((await project.swarm('spawn', 'cat')).exitCode).toBe(0)
  expect(Object.keys(panes()).toSorted()).toEqual(['bob', 'cat'])
  await project.swarm('down')
  expect(panes()).toEqual({})
})

test('in the user’s tmux, ten teammates at 80x24 leave the other panes as they were', async () => {
  const project = await createProject({ backend: 'auto', members: named(...'abcdefghij') })
  project.write(
    join(project.env.HOME, '.tmux.conf'),
    'set -g base-index 1\nsetw -g pane-base-index 1\nset -g remain-on-exit on\n',
  )
  const tmux = (...args) => project.run('tmux', '-L', 'user', ...args).stdout
  const shape = (id) =>
    tmux(
      'display',
      '-p',
      '-t',
      id,
      '#{pane_left} #{pane_top} #{pane_width} #{pane_height} #{pane_active} #{window_active}',
    )
  tmux('new-session', '-d', '-x', '80', '-y', '24', 'sh', ';', 'split-window', '-v', '-l', '6', 'sh')
  const before = ['%0', '%1'].map(shape)

  tmux('send-keys', '-t', '%0', `'${process.execPath}' '${BIN}' up --stay --json >/dev/null`, 'Enter')
  await allIdle(project, 11)

  expect(shape('%1')).toBe(before[1])
  expect(tmux('list-windows').split('\n').length).toBeGreaterThan(1)
  expect(Math.min(...tmux('list-panes', '-a', '-F', '#{pane_width}').split('\n'))).toBeGreaterThan(35)
  await project.swarm('down')
  expect(tmux('list-panes', '-a', '-F', '#{pane_id}')).toBe('%0\n%1')
  expect(['%0', '%1'].map(shape)).toEqual(before)
})

test('the team’s server ends with the team whatever tmux.conf opens on it, and the user’s goes on', async () => {
  const project = await createProject({ backend: 'tmux', members: [{ name: 'ann', prompt: 'Go' }] })
  project.run('tmux', 'new-session', '-d', '-s', 'mine', 'sh')
  project.write(
    join(project.env.HOME, '.tmux.conf'),
    'new-session -d\nset-hook -g after-new-session "split-window -h"\n',
  )

  expect(await project.up()).toMatchObject({ status: 'done' })

  await until(() => teamServer(project).tmux('list-sessions') === '')
  expect(project.run('tmux', 'list-sessions').stdout).toContain('mine')
})

test('a worker that exits at once fails with its error text, and the others work', async () => {
  const dies = `{ name: 'dies', apply: (swarm) => swarm.hooks.onMemberStart.tap('dies', ({ spec }) => { if (spec.name === 'bad') { console.error('NO LICENCE'); process.exit(7) } }) }`
  const project = await createProject({
    backend: 'tmux',
    members: [{ name: 'bad' }, { name: 'good', prompt: 'Go' }],
    plugins: [dies],
  })

  expect(await project.up()).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(/^bad failed.*code 7. NO LICENCE$/),
  })
  expect(project.model.told('lead')).toContain('good has finished')
})

test('a worker that keeps dying is restarted three times, and then fails', async () => {
  const project = await createProject({ backend: 'tmux', members: named('ann') })
  await project.swarm('up', '--detach')
  const killed = []
  while (killed.length < 4) {
    const { pid } = await until(async () =>
      (await project.json('status')).members.find(
        ({ name, state, pid }) => name === 'ann' && state === 'idle' && !killed.includes(pid),
      ),
    )
    killed.push(pid)
    process.kill(pid, 'SIGKILL')
  }

  await until(() => /ann has failed.*signal 9.*restarted 3 times/s.test(project.model.told('lead')))
  await project.swarm('down')
  expect((await statesOf(project)).ann).toBe('failed')
})

test('a stuck worker does not outlive a killed host, and with the tmux server gone too the team resumes', async () => {
  const stuck = `{ name: 'stuck', apply: (swarm) => swarm.tools.add({ name: 'Spin', description: '', access: 'none', side: 'runtime', input: z.object({}), run() { swarm.system.fs.writeFileSync('pid', String(process.pid)); for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) } }) }`
  const project = await createProject({
    backend: 'tmux',
    members: [{ name: 'ann', prompt: 'FIRST' }],
    plugins: [stuck],
    scripts: { ann: [call('Spin')] },
  })
  project.write('swarm.config.ts', `import * as z from 'zod'\n${project.read('swarm.config.ts')}`)
  const host = project.swarm('up', '--stay')
  const pid = await until(() => Number(project.read('pid')))
  const { panes } = teamServer(project)

  host.kill('SIGKILL')
  await until(() => !isAlive(pid) && Object.keys(panes()).length === 0)

  expect(await project.json('status')).toMatchObject({ running: false })
  expect(await project.up()).toMatchObject({ status: 'done' })
  expect(project.model.told('ann')).toMatch(/FIRST.*outcome is unknown/s)
})

test('without tmux the team does not start, and auto stays in the process', async () => {
  const project = await createProject({ backend: 'tmux', members: named('ann') })
  const run = (...args) => project.start(['up', ...args], { env: { ...project.env, PATH: '/nowhere' } })

  expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('tmux is not installed') })
  expect(await run('--backend', 'auto')).toMatchObject({ exitCode: 0 })
})

test('no pane starts by a config that the host does not follow', async () => {
  const project = await createProject({ backend: 'tmux' })
  await project.swarm('up', '--detach')
  const config = project.read('swarm.config.ts')
  project.write('swarm.config.ts', `${config}\n// changed`)

  await project.swarm('spawn', 'ann')
  await until(async () => (await statesOf(project)).ann === 'failed')
  expect((await project.swarm('status')).stdout).toMatch(/ann.*A pane would load.*swarm\.config\.ts.*swarm down/)

  project.write('swarm.config.ts', config)
  await project.swarm('spawn', 'bob')
  await until(async () => (await statesOf(project)).bob === 'idle')
})
