import { call, say, testTeam, type TestTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { findTeam } from '../../core/index.js'
import { taskList } from '../index.js'
import { sources } from '../standard-report.js'
import { currentRun, earlierRuns, keptRun } from './archive.js'

const stored = ({ system, paths }: TestTeam) => findTeam({ system, cwd: paths.root, home: paths.home })!

async function finished(): Promise<TestTeam> {
  const team = await testTeam({
    plugins: [taskList({ tasks: [{ subject: 'Parse', owner: 'ann' }], verify: 'npm test' })],
    members: [{ name: 'ann', mode: 'acceptEdits' }],
    commands: { 'npm test': 'ok' },
    scripts: { ann: [call('TaskUpdate', { id: '1', status: 'completed' })], lead: () => say('Parsed.') },
  })
  await team.run('First', { check: 'npm test' })
  return team
}

test('a new goal and `fresh` keep the run that they replace, and a resume keeps none', async () => {
  let team = await finished()
  for (const [goal, fresh] of [
    ['Second', false],
    [undefined, false],
    ['Third', true],
  ] as const) {
    team = await team.restart({ plugins: [] })
    await team.run(goal, { fresh })
  }

  const earlier = earlierRuns(stored(team))
  expect(earlier).toMatchObject([
    { run: 1, goal: 'First' },
    { run: 2, goal: 'Second' },
  ])
  expect(keptRun(stored(team), earlier[0]!)).toMatchObject({
    status: 'done',
    answer: 'Parsed.',
    check: 'npm test',
    tasks: [{ subject: 'Parse', status: 'completed', checks: ['npm test'] }],
    members: [{ name: 'team-lead' }, { name: 'ann' }],
  })
  expect(currentRun(stored(team), sources, false)).toMatchObject({ run: 3, tasks: [], check: undefined })
})

test('a start that fails keeps the run once, with its tasks', async () => {
  const broken = await (await finished()).restart()
  broken.hooks.onRun.tap('broken', () => Promise.reject(new Error('No')))
  await expect(broken.run('Second')).rejects.toThrow('No')
  const team = await broken.restart()
  await team.run('Second')

  const earlier = earlierRuns(stored(team))
  expect(earlier.map((run) => keptRun(stored(team), run))).toMatchObject([{ goal: 'First', tasks: [{ id: '1' }] }])
})

test('damaged state does not stop `fresh`', async () => {
  const team = await (await finished()).restart({ plugins: [] })
  team.fs.writeFileSync(`${team.paths.tasks}/tasks.ndjson`, 'damage\n')

  expect((await team.run('Second', { fresh: true })).status).toBe('done')
  expect(team.events).toContainEqual(expect.objectContaining({ text: expect.stringContaining('was not kept') }))
})
