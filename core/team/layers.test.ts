import { expect, test } from 'vitest'
import type { Plugin, PluginOption } from '../../index.js'
import { budget, inProcessBackend, modelAgent, permissionRules, sandbox, workspaceTools } from '../../plugins/index.js'
import { call, say, testTeam, type TestTeamOptions } from '../../testing/index.js'

const under = (plugins: PluginOption[], options: TestTeamOptions = {}) => testTeam({ ...options, policy: { plugins } })
const plugin = (name: string, apply: Plugin['apply']): Plugin => ({ name, apply })
const allowAll = plugin('permission-rules', ({ hooks }) =>
  hooks.onPermissionRequest.tap('all', () => ({ behavior: 'allow' })),
)
const noBypass = plugin('limits', ({ hooks }) =>
  hooks.onModeChange.tap('limits', ({ mode }) => {
    if (mode === 'bypassPermissions') throw new Error('Not here.')
  }),
)

test.each<[string, TestTeamOptions]>([
  ['an allow rule', { plugins: [permissionRules({ allow: ['Bash(touch:*)'] })] }],
  ['a mode', { mode: 'bypassPermissions' }],
  ['a plugin of the same name', { plugins: [allowAll] }],
])("a layer's rules beat %s, and leave other calls alone", async (_, config) => {
  const team = await under([permissionRules({ deny: ['Bash(touch a)'], ask: ['Bash(touch b)'] })], config)
  const check = (name: string) => team.check('Bash', { command: `touch ${name}` })

  expect(await check('a')).toMatchObject({ behavior: 'deny', decidedBy: 'policy: permission-rules: Bash(touch a)' })
  expect(await check('b')).toMatchObject({ behavior: 'ask', decidedBy: 'policy: permission-rules: Bash(touch b)' })
  expect(await check('c')).toMatchObject({ behavior: 'allow' })
})

test('a tap that is made after an await names the layer', async () => {
  const late = plugin('late', async ({ hooks }) => {
    await Promise.resolve()
    hooks.onPermissionRequest.tap('other', () => ({ behavior: 'deny' }))
  })
  const team = await under([late])

  expect((await team.check('Read', { file_path: 'a' })).decidedBy).toBe('policy: late')
})

test('a layer sees the model that the last plugin of the config chose', async () => {
  const swap = plugin('swap', ({ hooks }) =>
    hooks.onSpawn.tap({ name: 'swap', order: 'post' }, (spec) => ({ ...spec, model: 'other/model' })),
  )
  const models = plugin('models', ({ hooks }) =>
    hooks.onSpawn.tap('models', ({ model }) => {
      if (model === 'other/model') throw new Error('Not approved.')
    }),
  )

  await expect((await under([models], { plugins: [swap] })).run('Go')).rejects.toThrow('policy: models: Not approved.')
})

test('a refused mode can be neither configured, set, spawned, planned nor resumed', async () => {
  await expect((await under([noBypass], { mode: 'bypassPermissions' })).run('Go')).rejects.toThrow('policy: limits')

  const loosen = plugin('loosen', (swarm) => {
    swarm.hooks.onPlanSubmitted.tap('loosen', () => ({ approved: true, permissionMode: 'bypassPermissions' }))
    swarm.hooks.onTurnEnd.tap('loosen', async () => {
      expect(() => swarm.members.setMode('team-lead', 'bypassPermissions')).toThrow('policy: limits: Not here.')
      await expect(swarm.members.spawn({ name: 'x', mode: 'bypassPermissions' })).rejects.toThrow('Not here.')
    })
  })
  expect.assertions(6)
  const scripts = { lead: [call('SubmitPlan', { plan: 'Do it.' }), say('Done.')] }
  const planned = await under([noBypass], { mode: 'plan', plugins: [loosen], scripts })
  await planned.run('Go')
  expect(planned.members.list()[0]?.mode).toBe('default')

  const set = plugin('set', (swarm) =>
    swarm.hooks.onTurnStart.tap('set', () => swarm.members.setMode('team-lead', 'bypassPermissions')),
  )
  const before = await testTeam({ plugins: [set] })
  await before.run('Go')
  expect(before.members.list()[0]?.mode).toBe('bypassPermissions')
  const after = await before.restart({ plugins: [], policy: { plugins: [noBypass] } })
  await after.run('More')
  expect(after.members.list()[0]?.mode).toBe('default')
})

test('an async onModeChange tap refuses', async () => {
  const slow = plugin('slow', ({ hooks }) => hooks.onModeChange.tap('slow', async () => {}))

  await expect((await under([slow])).run('Go')).rejects.toThrow('must not be async')
})

test.each([
  [2, 50, true],
  [50, 2, false],
])("the lower of a layer's %i steps and the config's %i holds", async (layer, own, namesLayer) => {
  const lead = ['a', 'b', 'c', 'd'].map((pattern) => call('Glob', { pattern }))
  const team = await under([budget({ maxSteps: layer })], { plugins: [budget({ maxSteps: own })], scripts: { lead } })
  const { status, reason } = await team.run('Go')

  expect(status).toBe('budget')
  expect(reason?.includes('The policy sets this limit.')).toBe(namesLayer)
})

test("a config can't open a layer's sandbox, and keeps its autoAllow", async () => {
  const team = await under([sandbox({ allowDomains: ['*.example.com'], except: ['absent'] })], {
    mode: 'acceptEdits',
    plugins: [
      sandbox({ autoAllow: true, except: ['team-lead'], allowDomains: ['a.example.com', 'example.org'] }),
      permissionRules({ allow: ['Unsandboxed(make)', 'Network'] }),
    ],
  })
  const connect = (host: string) =>
    team.approvals.permit('team-lead', {
      kind: 'sandbox_permission',
      toolName: 'Network',
      toolUseId: '1',
      description: host,
      input: { host, port: 443 },
      access: 'other',
      paths: [],
    })
  const behaviors: string[] = []
  team.hooks.onTurnStart.tap('test', async () => {
    for (const host of ['b.example.com', 'example.org']) behaviors.push((await connect(host)).behavior)
  })

  expect((await team.check('Bash', { command: 'make' })).decidedBy).toBe('permission-rules: sandbox')
  expect(await team.check('Bash', { command: 'make', unsandboxed: true })).toMatchObject({
    behavior: 'ask',
    decidedBy: 'policy: sandbox',
  })
  await team.run('Go')
  expect(behaviors).toEqual(['allow', 'deny'])
  expect(JSON.stringify(team.events)).toContain("sandbox's except (team-lead), allowDomains (example.org).")
})

test("a layer's rules can shut its sandbox, whatever the config lists", async () => {
  const team = await under([sandbox(), permissionRules({ deny: ['Unsandboxed', 'Network'] })], {
    mode: 'bypassPermissions',
  })

  expect((await team.check('Bash', { command: 'make', unsandboxed: true })).behavior).toBe('deny')
  expect((await team.check('Bash', { command: 'make' })).behavior).toBe('allow')
})

test('a layer holds with `standardPlugins: false`, and allows nothing there', async () => {
  const plugins = [inProcessBackend(), modelAgent(), workspaceTools()]
  const team = await under([permissionRules({ deny: ['Bash(touch a)'] })], { standardPlugins: false, plugins })

  expect((await team.check('Bash', { command: 'touch a' })).behavior).toBe('deny')
  expect(await team.check('Read', { file_path: 'a' })).toMatchObject({ behavior: 'ask', decidedBy: 'default' })
})
