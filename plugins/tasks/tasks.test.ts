import fc from 'fast-check'
import { taskList } from 'swarmup/plugins'
import { after, call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

const claim = (id) => call('TaskClaim', { id })
const complete = (id) => call('TaskUpdate', { id, status: 'completed' })
const tasksOf = (team) =>
  Object.fromEntries(
    team
      .read('/swarm/tasks/test/tasks.ndjson')
      .trim()
      .split('\n')
      .map(JSON.parse)
      .map((task) => [task.id, task]),
  )
const named = (...names) => names.map((name) => ({ name }))

/** Claims and completes for as long as anything is ready. */
const worker =
  (done) =>
  ({ told }) => {
    const last = told.split(/(?=You own it now|Task \d+ is completed|No task is ready|<swarm-mail)/).at(-1)
    const [, id] = /^You own it now. Task (\d+)/.exec(last) ?? []
    if (id) {
      done.push(id)
      return complete(id)
    }
    return last.startsWith('No task') ? say('Idle.') : claim()
  }

test('any list without a cycle is done once, each task after its blockers', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.uniqueArray(fc.nat(20), { maxLength: 3 }), { minLength: 1, maxLength: 10 }),
      async (rows) => {
        const tasks = rows.map((blockers, n) => ({
          subject: 'Same',
          blockedBy: blockers.filter((id) => id > n + 1 && id <= rows.length),
        }))
        const done = []
        const team = await testTeam({
          members: named('a', 'b', 'c'),
          plugins: [taskList({ tasks })],
          scripts: { a: worker(done), b: worker(done), c: worker(done) },
        })

        expect((await team.run()).status).toBe('done')
        expect(done.map(Number).toSorted((a, b) => a - b)).toEqual(tasks.map((_, n) => n + 1))
        for (const [n, { blockedBy }] of tasks.entries())
          for (const id of blockedBy) expect(done.indexOf(`${id}`)).toBeLessThan(done.indexOf(`${n + 1}`))
      },
    ),
    { seed: 1, numRuns: 25 },
  ))

test('a ready task wakes one idle teammate, one that can edit first, and the next if that one passes', async () => {
  const members = [{ name: 'reader', mode: 'readOnly' }, ...named('ann', 'bob', 'cat')]
  const team = await testTeam({
    members,
    scripts: { lead: [call('TaskCreate', { subject: 'Job' })], bob: [claim(1), complete('1')] },
  })

  expect((await team.run('Go')).status).toBe('done')
  expect(members.filter(({ name }) => team.model.requests(name).length > 0).map(({ name }) => name)).toEqual([
    'ann',
    'bob',
  ])
})

test('a task has one owner, and when it stops the task is free and the lead is told', async () => {
  const lead = [after('MINE', call('StopTeammate', { name: 'ann' })), after('free again', complete('1'))]
  const team = await testTeam({
    members: [{ name: 'ann' }, { name: 'bob', prompt: 'Go' }],
    plugins: [
      taskList({
        tasks: [
          { subject: 'Job', owner: 'ANN' },
          { subject: 'Next', blockedBy: [1] },
        ],
      }),
    ],
    scripts: {
      lead,
      ann: [claim(), call('RequestShutdown'), say('MINE')],
      bob: [claim('1'), complete('1'), claim('2'), claim('9')],
    },
  })
  await team.run()

  expect(team.model.results('bob').slice(0, 4)).toEqual(
    ['belongs to ann', 'Only its owner', 'blocked by task 1', 'no task "9"'].map((text) =>
      expect.stringContaining(text),
    ),
  )
  expect(team.model.results('ann')[1]).toContain('You still own task 1')
  expect(team.model.told('ann').match(/is yours/g)).toHaveLength(1)
  expect(tasksOf(team)[1]).toMatchObject({ status: 'completed', owner: 'team-lead' })
})

test('an owner is reminded once, and then the run says who waits for whom', async () => {
  const tasks = [
    { subject: 'Build', owner: 'ann' },
    { subject: 'Ship', owner: 'bob', blockedBy: ['1'] },
  ]
  const team = await testTeam({ members: named('ann', 'bob'), plugins: [taskList({ tasks })] })

  expect(await team.run()).toMatchObject({ status: 'stalled', reason: 'ann owes task 1 (Build), which bob waits for.' })
  expect(team.model.told('ann').match(/You still own/g)).toHaveLength(1)
})

test('a failed verify goes back to the owner; tasks outlast the host, and finished ones leave at a new goal', async () => {
  let runs = 0
  const plugins = [taskList({ verify: 'check', tasks: [{ subject: 'One' }, { subject: 'Two', owner: 'team-lead' }] })]
  const commands = { check: () => (runs++ === 0 ? { output: 'RED', exitCode: 1 } : 'ok') }
  const first = await testTeam({ plugins, commands, scripts: { lead: [complete('1'), complete('1'), claim('2')] } })
  await first.run('Go')
  const second = await first.restart({
    scripts: { lead: [call('TaskCreate', { subject: 'Three' }), call('TaskList')] },
  })
  await second.run('Another goal')

  expect(first.model.results('lead')[0]).toMatch(/not completed.*RED/s)
  expect(second.model.results('lead').at(-1)).toBe('2. Two [in_progress, team-lead]\n3. Three [pending]')
})

test.each([
  [
    [
      { subject: 'a', blockedBy: [2] },
      { subject: 'b', blockedBy: [1] },
    ],
    'A cycle blocks task 1, 2',
  ],
  [[{ subject: 'a', blockedBy: [5] }], 'There is no task 5'],
  [[{ subject: 'a', owner: 'nobody' }], 'is no member'],
])('%j is a config error', (tasks, message) =>
  expect(testTeam({ plugins: [taskList({ tasks })] })).rejects.toThrow(message),
)
