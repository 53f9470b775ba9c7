import fc from 'fast-check'
import { call, testTeam, together } from 'swarmup/testing'
import { expect, onTestFinished, test, vi } from 'vitest'

const tap = (name, fn, hook = 'onPermissionRequest') => ({
  name,
  apply: (swarm) => swarm.hooks[hook].tap('some-tap', fn),
})
const check = async (...plugins) => (await testTeam({ plugins })).check('Bash', { command: 'deploy' })
const auditOf = (team) => team.read('/swarm/teams/test/permissions/audit.ndjson').trim().split('\n').map(JSON.parse)

test('the strictest answer wins in any order of plugins, and no answer means ask', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom('allow', 'ask', 'deny', undefined), fc.boolean()), { maxLength: 5 }),
      async (answers) => {
        const plugins = answers.map(([behavior, isAsync], n) =>
          tap(`p${n}`, isAsync ? async () => behavior && { behavior } : () => behavior && { behavior }),
        )
        const expected =
          ['deny', 'ask', 'allow'].find((behavior) => answers.some(([given]) => given === behavior)) ?? 'ask'
        expect([(await check(...plugins)).behavior, (await check(...plugins.toReversed())).behavior]).toEqual([
          expected,
          expected,
        ])
      },
    ),
    { seed: 1, numRuns: 60 },
  ))

test.each([
  [
    'throws',
    () => {
      throw new Error('down')
    },
  ],
  ['returns true', () => true],
  ['returns null', async () => null],
  ['misspells its answer', () => ({ behaviour: 'allow' })],
  ['changes the request', (request) => void (request.input.command = 'other')],
])('a tap that %s denies, and its plugin is named', async (_, fn) => {
  expect(
    await check(
      tap('lenient', () => ({ behavior: 'allow' })),
      tap('broken', fn),
    ),
  ).toMatchObject({ behavior: 'deny', decidedBy: 'broken' })
})

test('a tap that hangs denies after 30 s', async () => {
  const team = await testTeam({ plugins: [tap('hung', () => new Promise(() => {}))] })
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  let decision
  void team.check('Bash', { command: 'deploy' }).then((value) => (decision = value))

  await vi.waitFor(async () => {
    await vi.advanceTimersByTimeAsync(30_000)
    expect(decision).toBeDefined()
  })

  expect(decision).toMatchObject({ behavior: 'deny', reason: expect.stringMatching(/hung.*30 s/) })
})

test('calls in one reply are decided separately, with one audit entry each, and a rejection’s reason reaches the model', async () => {
  const team = await testTeam({
    scripts: { lead: [together(call('Bash', { command: 'one' }), call('Bash', { command: 'two' }))] },
    approver: ({ input }) => input.command === 'two' || { approved: false, reason: 'not today', by: 'reviewer' },
  })

  expect((await team.run('Go')).status).toBe('done')

  expect(team.ran).toEqual(['two'])
  expect(team.model.results('lead')[0]).toContain('not today')
  expect(auditOf(team).map(({ behavior, decidedBy }) => [behavior, decidedBy])).toEqual([
    ['deny', 'reviewer'],
    ['allow', 'approver'],
  ])
})

test('three requests wait at once, are answered in any order, and only once, and never by a member', async () => {
  const names = ['ann', 'bob', 'cat']
  const team = await testTeam({
    members: names.map((name) => ({ name, prompt: 'Go' })),
    scripts: Object.fromEntries(names.map((name) => [name, [call('Bash', { command: `run ${name}` })]])),
    approver() {},
  })
  const run = team.run()
  await expect.poll(() => team.approvals.pending().length).toBe(3)
  const [first, ...rest] = team.approvals.pending().toReversed()
  expect(team.members.get('ann').state).toBe('waiting')
  await expect(team.approvals.answer(first.id, { approved: true, by: 'team-lead' })).rejects.toThrow('Only a person')

  const race = await Promise.allSettled(
    [false, true].map((approved) => team.approvals.answer(first.id, { approved, by: `ui-${approved}` })),
  )
  for (const { id } of rest) await team.approvals.answer(id, { approved: true, by: 'user' })
  await run

  expect(race[1].reason.message).toContain('already rejected by ui-false')
  expect(team.ran.toSorted()).toEqual(rest.map(({ workerName }) => `run ${workerName}`).toSorted())
})

test('a request that nobody answers is rejected after approvalTimeout', async () => {
  const team = await testTeam({
    approvalTimeout: 20,
    scripts: { lead: [call('Bash', { command: 'deploy' })] },
    approver() {},
  })

  await team.run('Go')

  expect([team.ran, auditOf(team)[0].decidedBy]).toEqual([[], 'approvalTimeout'])
})

test('a stopped member’s request is withdrawn, and a stricter mode settles one that waits', async () => {
  const team = await testTeam({
    members: ['ann', 'bob'].map((name) => ({ name, prompt: 'Go' })),
    scripts: { ann: [call('Bash', { command: 'ann' })], bob: [call('Bash', { command: 'bob' })] },
    approver() {},
  })
  const run = team.run()
  await expect.poll(() => team.approvals.pending().length).toBe(2)

  await team.members.stop('ann')
  team.members.setMode('bob', 'readOnly', { by: 'user' })
  await run

  expect(team.ran).toEqual([])
  expect(auditOf(team).map(({ workerName, note, behavior }) => [workerName, note ?? behavior])).toEqual([
    ['ann', 'deny'],
    ['bob', 'mode'],
    ['bob', 'deny'],
  ])
  expect(team.fs.readdirSync('/swarm/teams/test/permissions/pending')).toEqual([])
})

test('an approved write is not made if its path became a link while it waited', async () => {
  const team = await testTeam({
    files: { '/outside/keep': 'kept' },
    scripts: { lead: [call('Write', { file_path: 'notes', content: 'x' })] },
    approver: () => {
      team.fs.symlinkSync('/outside/keep', '/project/notes')
      return true
    },
  })

  await team.run('Go')

  expect([team.read('/outside/keep'), team.model.results('lead')[0]]).toEqual([
    'kept',
    expect.stringContaining('symbolic link'),
  ])
})
