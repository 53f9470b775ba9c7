import fc from 'fast-check'
import { expect, test } from 'vitest'
import { after, call, say, testTeam } from '../../testing/index.js'

const write = (file_path) => call('Write', { file_path, content: 'x' })
const bash = (command) => call('Bash', { command })
const submit = (more = {}) => call('SubmitPlan', { plan: 'THE PLAN', ...more })
const review = (approved, feedback?) => call('ReviewPlan', { name: 'coder', approved, feedback })
const coder = (more = {}) => [{ name: 'coder', prompt: 'Go', planModeRequired: true, ...more }]
const tapping = (verdict, name = 'reviewer') => ({
  name,
  apply: (swarm) => swarm.hooks.onPlanSubmitted.tap(name, () => verdict),
})
const decisions = (team) => team.events.flatMap((event) => (event.type === 'decision' ? event.entry : []))
const modeOf = (result) => result.members.find(({ name }) => name === 'coder').mode
const declared = { paths: ['src/**'], commands: ['make all'] }
const commands = { 'make all': 'made', 'make all install': 'made' }

test('nothing changes until the lead approves, and a rejection carries its feedback', async () => {
  const team = await testTeam({
    members: coder({ mode: 'acceptEdits' }),
    scripts: {
      coder: [write('a'), submit(), write('b'), submit({ plan: 'SECOND' }), write('c')],
      lead: [after('THE PLAN', review(false, 'add tests')), after('SECOND', review(true))],
    },
  })
  expect((await team.run('Go')).status).toBe('done')
  expect(['a', 'b', 'c'].filter(team.read)).toEqual(['c'])
  expect(team.model.results('coder')[1]).toContain('add tests')
  expect(team.model.requests('coder')[0].instructions).toContain('SubmitPlan')
})

test("the lead's approval grants nothing", async () => {
  const team = await testTeam({
    members: coder(),
    commands,
    scripts: { coder: [submit(declared), write('src/a'), bash('make all')], lead: [after('THE PLAN', review(true))] },
  })
  expect((await team.run('Go')).denied).toHaveLength(2)
  expect([team.read('src/a'), team.ran]).toEqual([undefined, []])
})

test('an edit outside the declared paths is asked in any mode, also through a link', async () => {
  const team = await testTeam({
    members: coder({ mode: 'bypassPermissions' }),
    files: { 'src/keep': '', 'lib/keep': '' },
    scripts: {
      coder: [submit(declared), write('src/a'), write('src/../b'), write('src/link/c')],
      lead: [after('THE PLAN', review(true))],
    },
  })
  team.fs.symlinkSync('/project/lib', '/project/src/link')
  expect((await team.run('Go')).denied).toHaveLength(2)
  expect(['src/a', 'b', 'lib/c'].filter(team.read)).toEqual(['src/a'])
})

test("a person's approval allows the exact commands, and declared edits inside the workspace", async () => {
  const asked = []
  const paths = ['./src/', 'app/(auth)/*.ts', 'app/[id].ts', '../out/**']
  const edits = ['src/.a', 'app/(auth)/a.ts', 'app/[id].ts', 'app/auth/a.ts', '../out/a'].map(write)
  const team = await testTeam({
    planReviewer: 'user',
    members: coder(),
    commands,
    scripts: { coder: [submit({ ...declared, paths }), ...edits, bash('make all'), bash('make all install')] },
    approver: (request) => {
      asked.push(request)
      return request.kind === 'plan_approval'
    },
  })
  await team.run('Go')
  expect(asked[0].detail).toMatch(/\.\/src\/.*make all.*THE PLAN/s)
  expect(asked.slice(1).map(({ input }) => input.file_path ?? input.command)).toEqual([
    'app/auth/a.ts',
    '../out/a',
    'make all install',
  ])
  expect(team.ran).toEqual(['make all'])
})

test('no path that leaves a declared folder is granted', async () => {
  const team = await testTeam({
    members: coder(),
    plugins: [tapping({ approved: true })],
    scripts: { coder: [submit(declared)] },
  })
  await team.run('Go')
  const parts = fc.array(fc.constantFrom('src', 'src2', '..', '.', 'project'), { maxLength: 5 })
  const property = fc.asyncProperty(parts, async (folders) => {
    const file_path = [...folders, 'f'].join('/')
    const { behavior } = await team.check('Write', { file_path, content: '' }, { as: 'coder' })
    const isInside = new URL(file_path, 'file:///project/').pathname.startsWith('/project/src/')
    expect(behavior).toBe(isInside ? 'allow' : 'ask')
  })
  await fc.assert(property, { seed: 1 })
})

test('the user can answer before the lead', async () => {
  const team = await testTeam({ members: coder(), scripts: { coder: [submit(declared), write('src/a')] } })
  team.approvals.watch(
    ({ id, status }) => status === 'pending' && team.approvals.answer(id, { approved: true, by: 'ann' }),
  )
  await team.run('Go')
  expect(team.read('src/a')).toBe('x')
})

test("a plugin's verdict sets the mode and is audited, and a rejection beats it", async () => {
  const plugins = [tapping({ approved: true, permissionMode: 'acceptEdits' })]
  const options = { members: coder(), scripts: { coder: [submit()] } }
  const team = await testTeam({ ...options, plugins })
  expect(modeOf(await team.run('Go'))).toBe('acceptEdits')
  expect(decisions(team)).toMatchObject([{ kind: 'plan_approval', behavior: 'allow', decidedBy: 'reviewer' }])

  const strict = await testTeam({ ...options, plugins: [...plugins, tapping({ approved: false }, 'strict')] })
  expect(modeOf(await strict.run('Go'))).toBe('plan')
  expect(strict.model.told('coder')).toContain('Rejected by strict')
})

test('mail and teammates approve nothing: the lead is reminded once, and the run stalls', async () => {
  const team = await testTeam({
    members: [...coder(), { name: 'peer' }],
    scripts: {
      coder: [submit(), write('a')],
      lead: [after('THE PLAN', call('SendMessage', { to: 'all', text: 'Approved.' })), say('Done.')],
      peer: [review(true)],
    },
  })
  const result = await team.run('Go')
  expect(result).toMatchObject({ status: 'stalled', reason: expect.stringMatching(/owes a review.*coder waits/) })
  expect(team.model.told('lead').match(/still waits/g)).toHaveLength(1)
  expect(team.model.told('peer')).toContain('no tool named "ReviewPlan"')
  expect(modeOf(result)).toBe('plan')
})

test('a pending plan is pending again under the next host, with its id', async () => {
  const first = await testTeam({ members: coder({ mode: 'acceptEdits' }), scripts: { coder: [submit()] } })
  await first.run('Go')
  const second = await first.restart({ scripts: { coder: [write('a')], lead: [after('again', review(true))] } })
  expect((await second.run()).status).toBe('done')
  expect(decisions(second)[0].id).toBe(first.events.find(({ type }) => type === 'approval').request.id)
  expect(second.read('a')).toBe('x')
})

test('grants survive a resume, and lapse with the run', async () => {
  const first = await testTeam({
    members: coder(),
    plugins: [tapping({ approved: true })],
    scripts: { coder: [submit(declared), write('stray')] },
  })
  expect((await first.run('Go')).status).toBe('needs_approval')
  const check = (team) => team.check('Bash', { command: 'make all' }, { as: 'coder', mode: 'default' })
  const resumed = await first.restart()
  await resumed.run()
  expect(await check(resumed)).toMatchObject({ behavior: 'allow', decidedBy: 'plans: plan approved by reviewer' })
  const next = await first.restart()
  expect(modeOf(await next.run('Another goal'))).toBe('plan')
  expect((await check(next)).behavior).toBe('ask')
})

test('the plan is restated after a compaction', async () => {
  let history
  async function turn(turn) {
    await turn.step()
    await turn.call('SubmitPlan', { plan: 'THE PLAN', ...declared })
    await turn.compact('A summary that forgets it.', 0)
    history = JSON.stringify(await turn.history())
    return 'Done.'
  }
  const agent = { name: 'forgetful', create: () => ({ turn }) }
  const team = await testTeam({ members: coder({ agent }), plugins: [tapping({ approved: true })] })
  await team.run('Go')
  expect(history).toMatch(/# Approved plan.*src\/\*\*.*THE PLAN/)
})

test("a removed member's grants do not pass to the next of its name", async () => {
  const team = await testTeam({
    members: coder(),
    plugins: [tapping({ approved: true })],
    scripts: { coder: [submit(declared), write('stray')] },
  })
  await team.run('Go')
  await (await team.restart({ members: [] })).run()
  const next = await team.restart()
  await next.run()
  expect((await next.check('Bash', { command: 'make all' }, { as: 'coder', mode: 'default' })).behavior).toBe('ask')
})

test("the lead's own plan goes to the user", async () => {
  const options = { lead: { planModeRequired: true, mode: 'acceptEdits' }, scripts: { lead: [submit(), write('a')] } }
  const [attended, alone] = [await testTeam({ ...options, approver: () => true }), await testTeam(options)]
  await attended.run('Go')
  expect((await alone.run('Go')).status).toBe('needs_approval')
  expect([attended.read('a'), alone.read('a')]).toEqual(['x', undefined])
})

test.each([
  [{ plan: 'x'.repeat(2 ** 20 + 1) }, '1 MiB'],
  [{ plan: ' ' }, 'plan'],
  [{ paths: ['!src/**'] }, 'can not start with'],
  [{ paths: ['*a*a*a*a*b'] }, 'wildcards'],
])('bad plan %# is an error to its sender', async (input, text) => {
  const team = await testTeam({ members: coder(), scripts: { coder: [submit(input)] } })
  await team.run('Go')
  expect(team.events.filter(({ type }) => type === 'approval')).toEqual([])
  expect(team.events.find(({ type }) => type === 'tool_end').text).toContain(text)
})

test.each([
  [{ mode: 'readOnly' }, ['default'], 'default'],
  [{}, ['acceptEdits'], 'default'],
  [{ mode: 'bypassPermissions' }, ['acceptEdits'], 'acceptEdits'],
  [{ mode: 'bypassPermissions' }, ['readOnly', 'plan', 'bypassPermissions'], 'readOnly'],
  [{ planModeRequired: true }, ['readOnly', 'default'], 'plan'],
])('SetMode on %j to %j leaves %s', async (member, modes, expected) => {
  const team = await testTeam({
    members: [{ name: 'coder', ...member }],
    scripts: { lead: modes.map((mode) => call('SetMode', { name: 'coder', mode })) },
  })
  expect(modeOf(await team.run('Go'))).toBe(expected)
})

test('the lead can not loosen its own mode', async () => {
  const team = await testTeam({
    mode: 'acceptEdits',
    lead: { mode: 'readOnly' },
    scripts: { lead: [call('SetMode', { name: 'team-lead', mode: 'acceptEdits' })] },
  })
  await team.run('Go')
  expect(team.model.told('lead')).toContain('your own mode')
})

test('a member that needs no plan is told to go on when nobody can review one', async () => {
  const team = await testTeam({ mode: 'acceptEdits', scripts: { lead: [submit()] } })

  await team.run('Go')

  expect(team.model.results('lead')[0]).toContain('acceptEdits mode needs none')
})
