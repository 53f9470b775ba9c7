import fc from 'fast-check'
import { permissionRules, taskList } from 'swarmup/plugins'
import { after, call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

const create = (subject, more = {}) => call('TaskCreate', { subject, ...more })
const change = (id, more) => call('TaskUpdate', { id, ...more })
const complete = (id) => change(id, { status: 'completed' })

async function run(config) {
  const team = await testTeam(config)
  const { status } = await team.run('Go')
  return { status, results: (name = 'lead') => team.model.results(name), told: (name) => team.model.told(name) }
}

test('text and blockers change together or not at all, and a deleted task blocks nothing', async () => {
  const lead = [
    ...['A', 'B', 'C'].map((subject) => create(subject)),
    change(2, { subject: 'Bee', description: 'NEW', addBlockedBy: ['1'], addBlocks: [3] }),
    change(1, { subject: 'Lost', addBlockedBy: [3] }),
    change(1, { subject: 'Lost', addBlocks: [9] }),
    call('TaskList', { id: 2 }),
    change(3, { removeBlockedBy: ['#2'], status: 'In-Progress' }),
    change(2, { addBlockedBy: [3] }),
    call('TaskList'),
    change(1, { status: 'deleted' }),
    call('TaskList'),
  ]
  const results = (await run({ scripts: { lead } })).results()

  expect(results[4]).toContain('cycle: task 1, which waits for 3, which waits for 2, which waits for 1.')
  expect(results[5]).toContain('no task "9"')
  expect(results[6]).toBe('Task 2: Bee\nNEW\n[pending, blocked by 1]')
  expect(results[9]).toBe('1. A [pending]\n2. Bee [pending, blocked by 1 3]\n3. C [in_progress, team-lead]')
  expect(results[11]).toBe('2. Bee [pending, blocked by 3]\n3. C [in_progress, team-lead]')
})

test('whatever blockers are added, every task can still be completed', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: 1, max: 4 })))), async (links) => {
      const ids = [1, 2, 3, 4]
      const lead = [
        ...ids.map(() => create('Job')),
        ...links.map(([id, a, b], n) => change(id, { addBlockedBy: n % 3 ? [a] : [], addBlocks: n % 2 ? [] : [b] })),
        ...ids.flatMap(() => ids.map(complete)),
      ]
      expect((await run({ scripts: { lead } })).status).toBe('done')
    }),
    { seed: 1, numRuns: 20 },
  ))

test('an owner hears that its task has gained a blocker, and is woken when that is done', async () => {
  const { status, told } = await run({
    members: [{ name: 'ann' }],
    scripts: {
      lead: [
        create('Job', { owner: 'ann' }),
        after('BEGUN', create('First', { owner: 'team-lead' })),
        change(1, { addBlockedBy: [2] }),
        complete(2),
      ],
      ann: [call('TaskClaim'), say('BEGUN'), after('no longer blocked', complete(1))],
    },
  })

  expect(told('ann')).toContain('It now waits for task 2 (First)')
  expect(status).toBe('done')
})

test("a model's verify is judged as a command, and runs after the config's", async () => {
  const ran = []
  const commands = Object.fromEntries(['ours', 'good', 'bad', 'odd'].map((name) => [name, () => `${ran.push(name)}`]))
  const { results } = await run({
    commands,
    plugins: [taskList({ verify: 'ours' }), permissionRules({ allow: ['Bash(good)'], deny: ['Bash(bad)'] })],
    scripts: {
      lead: [
        create('Job', { verify: 'good && bad' }),
        complete(1),
        change(1, { verify: 'odd', status: 'completed' }),
        change(1, { verify: 'good', status: 'completed' }),
      ],
    },
  })

  expect(results()[1]).toMatch(/did not run.*Bash\(bad\)/)
  expect(results()[2]).toContain('did not run')
  expect(results()[3]).toContain('The check passed: ours\nThe check passed: good')
  expect(ran).toEqual(['ours', 'good'])
})

test.each([
  ['ours', { ours: true, theirs: false }],
  [undefined, { theirs: false }],
])("with %s as the config's verify, a model's never runs with the host's rights", async (verify, expected) => {
  const seen = {}
  const watch = {
    name: 'watch',
    apply: (swarm) => swarm.hooks.onExec.tap('watch', ({ argv }, { byHost }) => void (seen[argv.at(-1)] = byHost)),
  }
  await run({
    mode: 'bypassPermissions',
    commands: { ours: () => '', theirs: () => '' },
    plugins: [taskList({ verify }), watch],
    scripts: { lead: [create('Job', { verify: 'theirs' }), complete(1)] },
  })

  expect(seen).toEqual(expected)
})

test('an owner can not drop its check, nor run one without Bash', async () => {
  const { results } = await run({
    mode: 'bypassPermissions',
    members: [{ name: 'ann', tools: ['Write'] }],
    scripts: {
      lead: [create('Job', { owner: 'ann', verify: 'check' })],
      ann: [change(1, { verify: '' }), complete(1)],
    },
  })

  expect(results('ann')).toEqual([expect.stringContaining('Only the lead'), expect.stringContaining('ann has no Bash')])
})

test("a read-only member takes no task unknown to the lead, and a lost builder's only from the lead", async () => {
  const { results, told } = await run({
    members: [{ name: 'ann' }, { name: 'reader', mode: 'readOnly' }],
    scripts: {
      lead: [
        create('Code', { owner: 'ann' }),
        call('StopTeammate', { name: 'ann' }),
        after('free again', create('Study')),
        after('TRIED', change(1, { owner: 'reader' })),
      ],
      reader: [call('TaskClaim', { id: 1 }), complete(1), call('TaskClaim'), say('TRIED')],
    },
  })

  expect(told('reader')).not.toContain('- task 1')
  expect(results('reader').slice(0, 3)).toEqual(
    ['Only the lead', 'Only the lead', 'Task 2: Study'].map((text) => expect.stringContaining(text)),
  )
  expect(told('lead')).toContain('task 2 (Study) went to reader, who can not change files')
  expect(results().at(-1)).toContain('reader can not change files')
})
