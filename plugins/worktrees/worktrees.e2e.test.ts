import fs from 'node:fs'
import { join } from 'node:path'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from '../../tests/support/project.js'

const write = (file_path, content) => call('Write', { file_path, content })
const complete = (id) => call('TaskUpdate', { id, status: 'completed' })
const builder = (name, more) => ({ name, worktree: true, mode: 'acceptEdits', ...more })
const treeOf = (project, name) =>
  JSON.parse(project.read(join(project.state, 'config.json'))).members.find((member) => member.name === name)
    .worktreePath

async function inRepo(options) {
  const project = await createProject({ files: { 'a.txt': 'start\n', '.gitignore': 'ready\n' }, ...options })
  project.commit()
  return project
}

test('a conflict goes back to its author, markers never land, and only swarm merge touches the checkout', async () => {
  const tasks = ['ann', 'bob'].map((owner) => ({ subject: `By ${owner}`, owner }))
  const project = await inRepo({
    members: [builder('ann'), builder('bob')],
    plugins: [
      `p.taskList(${JSON.stringify({ tasks, verify: 'test -f ready' })})`,
      "p.worktrees({ setup: 'touch ready' })",
    ],
    scripts: {
      ann: [
        after('BOB WROTE', write('a.txt', 'ann\n')),
        complete('1'),
        call('SendMessage', { to: 'bob', text: 'ANN LANDED' }),
      ],
      bob: [
        call('TaskClaim'),
        write('a.txt', 'bob\n'),
        call('SendMessage', { to: 'ann', text: 'BOB WROTE' }),
        after('ANN LANDED', complete('2')),
        complete('2'),
        call('Read', { file_path: 'a.txt' }),
        write('a.txt', 'both\n'),
        complete('2'),
      ],
    },
  })
  project.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n', 0o755)

  expect(await project.up('--check', 'grep both a.txt && test -f ready')).toMatchObject({ status: 'done' })

  expect(project.model.told('bob')).toMatch(/conflict.*:\n- a\.txt/)
  expect(project.model.told('lead')).toContain('twice failed to land')
  expect(project.git('log', '--first-parent', '--format=%an %s', 'main..swarm/crew/all')).toBe(
    'bob Task 2: By bob\nann Task 1: By ann',
  )
  expect((await project.swarm('diff')).stdout).toContain('-start\n+both')
  project.write('a.txt', 'mine\n')
  expect(await project.swarm('merge')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Commit or stash'),
  })
  project.git('commit', '-qanm', 'Mine')
  expect(await project.swarm('merge')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('a.txt') })
  expect([project.read('a.txt'), project.git('status', '--porcelain')]).toEqual(['mine\n', ''])
  project.git('reset', '--hard', 'HEAD~')
  expect((await project.swarm('merge')).exitCode).toBe(0)
  expect(project.read('a.txt')).toBe('both\n')
})

test('a member with no task lands before its mail arrives, and edits of the main checkout are refused with the right path', async () => {
  const project = await inRepo({
    members: [builder('ann', { prompt: 'Go' }), builder('bob')],
    scripts: {
      ann: [
        () => write(project.path('b.txt'), 'x'),
        write('../../../../../project/b.txt', 'x'),
        write('main/b.txt', 'x'),
        write('b.txt', 'FROM ANN'),
        call('SendMessage', { to: 'bob', text: 'Look' }),
      ],
      bob: [call('Read', { file_path: 'b.txt' })],
    },
  })
  fs.symlinkSync(project.dir, project.path('main'))
  project.commit()
  project.write('uncommitted', '')

  const { events } = await project.up()

  expect(project.model.results('ann').slice(0, 3)).toEqual(
    Array(3).fill(expect.stringContaining(`Yours is ${treeOf(project, 'ann')}/b.txt`)),
  )
  expect(project.model.results('bob')).toEqual(['FROM ANN'])
  expect(JSON.stringify(events)).toMatch(/uncommitted changes.*swarm merge/)
})

test('work on a task that is given up, or whose owner stops, is kept and named, and does not land', async () => {
  const project = await inRepo({
    members: [builder('ann'), builder('bob')],
    plugins: [`p.taskList({ tasks: [{ subject: 'A', owner: 'ann' }, { subject: 'B', owner: 'bob' }] })`],
    scripts: {
      ann: [call('TaskClaim'), write('half', 'ANN HALF'), call('TaskUpdate', { id: '1', status: 'failed' })],
      bob: [call('TaskClaim'), write('new', 'BOB HALF'), say('STUCK')],
      lead: [after('STUCK', call('StopTeammate', { name: 'bob' }))],
    },
  })
  await project.up()
  const [first, second] = await project.json('tasks')
  const tree = treeOf(project, 'bob')

  expect(project.git('show', `${/swarm\S+\w/.exec(first.note)[0]}:half`)).toBe('ANN HALF')
  expect(second).toMatchObject({ status: 'pending', note: expect.stringContaining('swarm/crew/bob') })
  expect(project.git('rev-list', 'main..swarm/crew/all')).toBe('')
  expect((await project.swarm('diff', 'bob')).stdout).toContain('+BOB HALF')
  expect((await project.swarm('delete')).stdout).toContain(join(tree, '..'))
  expect(project.read(join(tree, 'new'))).toBe('BOB HALF')
})

test('no repo, no commit and a failing setup each get their cause, and the setup is tried again', async () => {
  const config = { members: [builder('ann', { prompt: 'Go' })] }
  const project = await createProject({ ...config, plugins: ["p.worktrees({ setup: 'echo NO DEPS; false' })"] })
  const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) })

  expect(await project.swarm('up')).toMatchObject(refusal('git init'))
  project.git('init', '-q')
  expect(await project.swarm('up')).toMatchObject(refusal('first commit'))
  project.commit()
  expect(await project.start(['up'], { env: { ...project.env, PATH: '/nowhere' } })).toMatchObject(
    refusal('git, which is not installed'),
  )
  expect(await project.up()).toMatchObject({ status: 'failed', reason: expect.stringMatching(/setup.*NO DEPS/s) })
  project.configure({ ...config, plugins: ["p.worktrees({ setup: 'touch ../again' })"] })
  expect(await project.up()).toMatchObject({ status: 'done' })
  expect(project.exists(join(treeOf(project, 'ann'), '../again'))).toBe(true)
})

test('a failing --check goes back to the lead once, and then fails the run', async () => {
  const project = await createProject()

  expect(await project.up('Go', '--check', 'echo STILL-RED; false')).toMatchObject({ status: 'failed', exitCode: 1 })
  expect(project.model.told('lead').match(/final check/g)).toHaveLength(1)
})

test('work on a task that the lead takes away is kept, and does not land', async () => {
  let stage
  const reach = (wanted, step) => async () => {
    await until(() => stage === wanted)
    return step
  }
  const project = await inRepo({
    members: [builder('ann')],
    plugins: [`p.taskList({ tasks: [{ subject: 'Half', owner: 'ann', verify: 'false' }] })`],
    scripts: {
      ann: [
        call('TaskClaim'),
        write('early', 'x'),
        () => {
          stage = 'written'
          return reach('taken', write('late', 'x'))()
        },
      ],
      lead: [
        reach('written', call('TaskUpdate', { id: 1, status: 'failed' })),
        () => {
          stage = 'taken'
          return say('Done')
        },
      ],
    },
  })

  await project.up('Go')

  expect(project.git('rev-list', '--count', 'main..swarm/crew/all')).toBe('0')
  expect(
    project
      .git('log', '--name-only', '--format=', '--branches=swarm/crew/ann.task-1-*', '^main')
      .split('\n')
      .toSorted(),
  ).toEqual(['early', 'late'])
})

test('a landing lists its files and its check, and a reviewer reads it unasked', async () => {
  const diff = 'git diff refs/swarm/base/crew swarm/crew/all'
  const project = await inRepo({
    members: [builder('ann', { mode: 'bypassPermissions' }), { name: 'rev', mode: 'readOnly' }],
    scripts: {
      lead: [
        call('TaskCreate', { subject: 'Build', owner: 'ann', verify: 'test -f f40' }),
        call('TaskCreate', { subject: 'Review', owner: 'rev', blockedBy: [1] }),
      ],
      ann: [
        call('Bash', { command: `touch ${Array.from({ length: 31 }, (_, n) => `f${n + 10}`).join(' ')}` }),
        complete('1'),
        write('a.txt', 'late\n'),
        say('Built.'),
      ],
      rev: [call('Bash', { command: diff }), complete('2')],
    },
  })

  expect(await project.up('Go')).toMatchObject({ status: 'done' })

  expect(project.model.told('ann')).toMatch(/f10 \(new\), .* and 1 more\nThe check passed: test -f f40/)
  expect(project.model.told('lead')).toContain(`Built.\n[Landed on swarm/crew/all: a.txt\nNo check ran.]`)
  expect(JSON.stringify(project.model.requests('rev')[0])).toContain(diff)
  expect(project.model.told('rev')).toContain('diff --git a/f10')
})

test("a program called git in the project does not stand in for the machine's", async () => {
  const project = await createProject({
    mode: 'acceptEdits',
    members: [{ name: 'ann', prompt: 'Go', worktree: true }],
    scripts: { ann: [call('Write', { file_path: 'a.txt', content: 'a' })] },
  })
  project.commit()
  project.write('bin/git', '#!/bin/sh\n: > "$0.ran"\n', 0o755)
  const env = { ...project.env, PATH: `${project.path('bin')}:${project.env.PATH}` }

  await project.start(['up', 'Go'], { env })

  expect([project.git('show', 'swarm/crew/all:a.txt'), project.exists('bin/git.ran')]).toEqual(['a', false])
})
