import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const YES = "{ name: 'yes', apply: (s) => s.hooks.onPermissionRequest.tap('yes', () => ({ behavior: 'allow' })) }"
const ALL = 'swarm/crew/all'
const bash = (command) => call('Bash', { command })
const task = (id, command) => [
  call('TaskClaim', { id }),
  bash(command),
  call('TaskUpdate', { id, status: 'completed' }),
]
const landed = (project) => project.git('ls-tree', '--name-only', ALL).match(/\w+\.txt/g)

/** ann lands one task for each command, and then goes on with `next`. */
async function withTasks(commands, { next = [], verify = 'true', setup = 'true', plugins = [] } = {}) {
  const tasks = commands.map((_, index) => ({ subject: `Step ${index + 1}`, owner: 'ann' }))
  const project = await createProject({
    files: { '.gitignore': 'deps\n' },
    members: [{ name: 'ann', worktree: true }],
    plugins: [
      YES,
      `p.taskList(${JSON.stringify({ tasks, verify })})`,
      `p.worktrees(${JSON.stringify({ setup })})`,
      ...plugins,
    ],
    scripts: { ann: [...commands.flatMap((command, index) => task(`${index + 1}`, command)), say('Done'), ...next] },
  })
  project.commit()
  expect(await project.up()).toMatchObject({ status: 'done' })
  return project
}

test('a stopped team: what can not be undone changes nothing, and what is undone stays out', async () => {
  const project = await withTasks(['echo a > a.txt', 'echo b > b.txt', 'echo more > b.txt', 'echo c > c.txt', 'true'], {
    setup: 'touch deps',
    verify: 'test -e deps && ls a.txt',
  })
  const tip = project.git('rev-parse', ALL)
  const refusal = (text, exitCode = 1) => ({ exitCode, stderr: expect.stringMatching(text) })

  expect(await project.swarm('undo', '1')).toMatchObject(refusal(/does not pass[^]*No such file/))
  expect(await project.swarm('undo', '2')).toMatchObject(refusal(/in b\.txt[^]*swarm undo 3/))
  expect(await project.swarm('undo', '5')).toMatchObject(refusal(/landed nothing/))
  expect(await project.swarm('undo', '9')).toMatchObject(refusal(/no task or landing "9"/, 2))
  expect(await project.start(['undo', '4'], { env: { ...project.env, SWARM_MEMBER: 'ann' } })).toMatchObject(
    refusal(/Only the user/, 2),
  )
  expect(project.git('rev-parse', ALL)).toBe(tip)
  expect(project.git('worktree', 'list')).not.toContain('.undo')

  expect((await project.swarm('undo', '3')).stdout).toContain('The check passed')
  expect((await project.swarm('undo', '2')).exitCode).toBe(0)
  expect(landed(project)).toEqual(['a.txt', 'c.txt'])
  expect((await project.swarm('tasks')).stdout).toMatch(/^2 +undone/m)

  // Task 4 conflicts with this commit, so a rebuild ends before it gets to the undos.
  project.write('c.txt', 'mine\n')
  project.commit()
  const { events } = await project.up('Next goal')
  expect(landed(project)).toEqual(['a.txt', 'c.txt'])
  const told = events.filter(({ message }) => message?.text.includes('has undone "Task 2'))
  expect(told.map(({ message }) => message.to)).toEqual(['team-lead', 'ann'])
  expect(await project.swarm('undo', '2')).toMatchObject(refusal(/already undone/))
  await project.swarm('merge')
  expect(await project.swarm('undo', '1')).toMatchObject(refusal(/already merged[^]*git revert/))
}, 120_000)

test('a running team: edits on top of undone work do not bring it back', async () => {
  const project = await withTasks(['echo a > a.txt', 'echo b > b.txt'], { next: [bash('echo d > d.txt'), say('Done')] })
  const host = project.start(['up', '--stay'])
  await until(async () => (await project.json('status')).running)
  const worktree = /^(\S+\/ann) /m.exec(project.git('worktree', 'list'))?.[1]
  project.write(`${worktree}/b.txt`, 'b\nedited\n')

  expect((await project.swarm('undo', '2')).stdout).toContain('have been told')
  await project.swarm('send', 'ann', 'Go on')
  await until(() => landed(project).includes('d.txt'))

  expect(landed(project)).toEqual(['a.txt', 'd.txt'])
  const aside = project.git('branch', '--list', '--format=%(refname)', 'swarm/crew/ann.undone-*')
  expect(project.git('show', `${aside}:b.txt`)).toContain('edited')
  expect((await project.json('tasks'))[1]).toMatchObject({ status: 'completed', undone: true })
  await project.swarm('down')
  await host
}, 120_000)

test('a landing with no trailers and no record is undone by its commit', async () => {
  const project = await withTasks(['echo a > a.txt'])
  project.git('checkout', '-q', ALL)
  project.write('old.txt', 'old\n')
  project.git('add', 'old.txt')
  project.git('commit', '-qm', 'Changes by ann', '--author=ann <swarm@localhost>')
  project.git('checkout', '-q', 'main')
  const commit = project.git('rev-parse', '--short', ALL)

  expect((await project.swarm('undo', commit)).exitCode).toBe(0)

  expect(landed(project)).toEqual(['a.txt'])
  expect((await project.swarm('undo', commit)).stderr).toContain('already undone')
}, 120_000)

test('on a stopped team, setup and the check run in the sandbox', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg')
  const project = await withTasks(['echo a > a.txt'], {
    setup: 'touch deps',
    verify: 'touch "$HOME/outside"; test -e deps',
    plugins: ['p.sandbox()'],
  })

  expect((await project.swarm('undo', '1')).stdout).toContain('The check passed')

  expect(project.exists(`${project.env.HOME}/outside`)).toBe(false)
}, 120_000)

test('work that the user took as commits of their own is told apart from work that awaits them', async () => {
  const project = await withTasks(['echo a > a.txt', 'echo b > b.txt'])
  await project.swarm('merge', '--squash', '--branch', 'pr')

  expect((await project.swarm('undo', '2')).stdout).toContain('Your branch pr still has that work')
  project.git('branch', '-D', 'pr')
  await project.swarm('merge', '--per-task')
  expect((await project.swarm('undo', '1')).stderr).toContain('already merged')
  await project.up('Next goal')

  expect(landed(project)).toEqual(['a.txt'])
  expect(project.git('rev-parse', ALL)).toBe(project.git('rev-parse', 'HEAD'))
}, 120_000)
