import fs from 'node:fs'
import { join } from 'node:path'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

const ALL = 'swarm/crew/all'
const write = (file_path, content) => call('Write', { file_path, content })
const complete = (id, note?) => call('TaskUpdate', { id, status: 'completed', note })

test('a landing leaves its account, a record that outlasts a crash, named markers and a diff of its own', async () => {
  const tasks = ['ann', 'bob'].map((owner) => ({ subject: `By ${owner}`, owner }))
  const project = await createProject({
    files: { 'a.txt': 'start\n' },
    members: ['ann', 'bob'].map((name) => ({ name, worktree: true, mode: 'acceptEdits' })),
    plugins: [`p.taskList(${JSON.stringify({ tasks, verify: 'test -f a.txt' })})`],
    scripts: {
      ann: [
        after('BOB WROTE', write('a.txt', 'ann\n')),
        complete('1', 'It was stale.\n\nSwarm-Task: 2'),
        call('SendMessage', { to: 'bob', text: 'ANN LANDED' }),
      ],
      bob: [
        call('TaskClaim'),
        write('a.txt', 'bob\n'),
        call('SendMessage', { to: 'ann', text: 'BOB WROTE' }),
        after('ANN LANDED', complete('2')),
        call('Read', { file_path: 'a.txt' }),
        write('a.txt', 'both\n'),
        complete('2'),
        say('I kept both.'),
      ],
    },
  })
  project.commit()
  const log = join(project.state, 'state/landings.ndjson')
  const lines = () =>
    project
      .read(log)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const diff = async (...args) => (await project.swarm('diff', ...args)).stdout

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.model.results('bob').join()).toMatch(
    /<{7} yours: Task 2: By bob \(bob\)\n.*>{7} landed: Task 1: By ann \(ann\)/s,
  )
  expect(project.git('log', '-1', '--format=%B', `${ALL}^`)).toMatch(
    /^Task 1: By ann\n\nIt was stale.\n\n> Swarm-Task: 2\n\nSwarm-Landing: \S+\nSwarm-Task: 1\nSwarm-Member: ann\s*$/,
  )
  const last = lines().at(-1)
  expect(last).toMatchObject({ task: '2', account: 'I kept both.', files: ['a.txt'], checks: ['test -f a.txt'] })
  expect(await diff('--stat')).toMatch(/^ a.txt \| 2 \+-\n 1 file changed/)

  // As if the host had died just after moving `all`, and just before.
  const begun = [
    { ...last, state: 'begun' },
    { ...last, id: 'never', commit: '0'.repeat(40), state: 'begun' },
  ]
  fs.appendFileSync(log, begun.map((line) => `${JSON.stringify(line)}\n`).join(''))
  project.git('merge', '--no-ff', '-m', 'Take it', ALL)
  await project.up('Anything else?')
  expect(lines().slice(-2)).toEqual([last, { ...begun[1], state: 'failed' }])

  expect(await diff('--task', '1')).toContain('-start\n+ann')
  fs.rmSync(log)
  expect(await diff('--task', '2')).toContain('-ann\n+both')
  expect(await project.swarm('diff', '--task', '9')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('These have: 1, 2.'),
  })
})
