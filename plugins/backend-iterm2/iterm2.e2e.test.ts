import { after, say } from 'swarmup/testing'
import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { installIterm2 } from '../../tests/support/osascript.js'
import { createProject, until } from '../../tests/support/project.js'

beforeEach((context) => needs(context, 'tmux'))

const inPanes = (...names) => names.map((name) => ({ name, backend: 'iterm2' }))
const namesByTab = (sessions) =>
  [...new Set(sessions.map(({ tab }) => tab))].map((id) => sessions.filter(({ tab }) => tab === id).map((s) => s.name))

test('a member works in a named pane, reads what is typed there, and stops when it is closed', async () => {
  const project = await createProject({
    members: [{ name: 'ann', backend: 'auto' }],
    scripts: { ann: [after('TYPED', say('HEARD'))] },
  })
  const iterm = installIterm2(project)
  project.start(['up', '--stay'])
  await until(() => iterm.sessions().length === 2 && iterm.screen('ann').includes('ann'))
  expect(namesByTab(iterm.sessions())).toEqual([['shell', 'ann']])

  iterm.type('ann', 'TYPED')
  await until(() => iterm.screen('ann').includes('HEARD'))
  iterm.close('ann')

  await until(async () => (await project.json('status')).members[1].state === 'stopped')
})

test.for([
  ['past four', 99, [5, 1]],
  ['that do not fit', 3, [3, 3]],
])('panes %s go to a tab behind the user’s, and all close with the team', async ([, room, sizes]) => {
  const project = await createProject({ members: inPanes('a', 'b', 'c', 'd', 'e') })
  const iterm = installIterm2(project, { room })

  expect((await project.up('Go')).status).toBe('done')

  const { sessions, shownTab } = iterm.state()
  expect(namesByTab(sessions).map((names) => names.length)).toEqual(sizes)
  expect(new Set([shownTab, ...sessions.map(({ window }) => window)])).toEqual(new Set(['USER']))
  await until(() => iterm.sessions().length === 1)
})

test('inside tmux it is not the current terminal, and when named it opens a window of its own', async () => {
  const project = await createProject({ members: [{ name: 'ann', backend: 'auto' }, ...inPanes('bob')] })
  const iterm = installIterm2(project)
  project.env.TMUX = `${project.top}/none,1,0`

  await project.up('Go')

  expect((await project.json('status')).members[1].backendType).toBe('in-process')
  expect(iterm.state().sessions.flatMap(({ name, window }) => (window === 'USER' ? [] : name))).toEqual(['bob'])
})

test.for([
  [-1743, 'Privacy & Security > Automation'],
  [-1744, 'allow it when asked'],
  [-1712, 'Close any dialog'],
  [-600, 'not running. Open it'],
  [-1728, 'closed while it was in use'],
  [-2700, 'Check that iTerm2 is installed'],
])('error %i keeps the team from starting, and names its fix', async ([error, fix]) => {
  const project = await createProject({ members: inPanes('ann') })
  installIterm2(project, { error })

  expect(await project.swarm('up', 'Go')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(fix) })
})

test('a pane that is refused later fails its member, with the fix', async () => {
  const project = await createProject({ members: inPanes('ann') })
  installIterm2(project, { openError: -1743 })

  expect((await project.swarm('up', 'Go')).all).toContain('Privacy & Security > Automation')
})

test('without osascript, the error names the other backends', async () => {
  const project = await createProject({ members: inPanes('ann') })

  const { exitCode, stderr } = await project.start(['up', 'Go'], { env: { ...project.env, PATH: project.top } })

  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/osascript was not found.*tmux/)])
})
