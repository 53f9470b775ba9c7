import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import * as z3 from 'zod/v3'
import { infoOf } from './tool.js'

const plugin = (apply, name = 'mine') => ({ name, apply })
const withTool = (tool) =>
  plugin((swarm) => swarm.tools.add({ name: 'Mine', description: '', input: z.object({}), ...tool(swarm) }), 'tool')

async function results(options, ...lead) {
  const team = await testTeam({ mode: 'bypassPermissions', ...options, scripts: { lead, ...options.scripts } })
  await team.run('Go')
  return team.model.results('lead')
}

test('taps run by their order, and then by that of the plugins', async () => {
  const seen = []
  const tap = (name, order) => plugin(({ hooks }) => hooks.onRun.tap({ name, order }, () => void seen.push(name)), name)

  await results({ plugins: [tap('d', 'post'), tap('b'), tap('a', 'pre'), tap('c')] })

  expect(seen).toEqual(['a', 'b', 'c', 'd'])
})

test('only a tap that asks for reports sees them, and the lead is told of one that it refuses', async () => {
  const [plain, stored] = [[], []]
  const screen = plugin(({ hooks }) => {
    hooks.onMessage.tap('plain', ({ type }) => void plain.push(type))
    hooks.onMessage.tap({ name: 'all', reports: true }, (mail) => {
      if (mail.text === 'secret') throw new Error('No secrets.')
      return { ...mail, text: mail.text.toUpperCase() }
    })
    hooks.onEvent.tap('log', ({ message }) => void (message?.type === 'report' && stored.push(message.text)))
  })
  const members = ['a', 'b'].map((name) => ({ name, prompt: 'Go' }))

  await results({ members, plugins: [screen], scripts: { a: [say('fine')], b: [say('secret')] } })

  expect(stored.toSorted()).toEqual(['(This report was withheld by mine: No secrets.)', 'FINE'])
  expect(new Set(plain)).toEqual(new Set(['text']))
})

test.each([
  [true, /Not allowed/],
  [false, /ran/],
])('with everyTool %s, a denial of a tool that needs no permission gives %s', async (everyTool, expected) => {
  const deny = plugin(({ hooks }) =>
    hooks.onPermissionRequest.tap({ name: 'x', everyTool }, () => ({ behavior: 'deny' })),
  )
  const plugins = [deny, withTool(() => ({ access: 'none', run: () => 'ran' }))]

  expect((await results({ plugins }, call('Mine', {})))[0]).toMatch(expected)
})

test('onInspect can raise access, and no later tap can lower it, even in place', async () => {
  let seen
  const taps = plugin(({ hooks }) => {
    hooks.onInspect.tap('raise', (it) => ({ ...it, access: 'edit' }))
    hooks.onInspect.tap('lower', async (it) => ({ ...it, access: 'read' }))
    hooks.onInspect.tap('in place', (it) => void (it.access = 'none'))
    hooks.onPermissionRequest.tap('see', ({ access }) => void (seen = access))
  })

  await (await testTeam({ plugins: [taps] })).check('Read', { file_path: 'a' })

  expect(seen).toBe('edit')
})

test.each([
  ['.', '/project/open'],
  ['hr', '/project/open,/project/hr/a'],
])('readable, in an allowed call on %s, gives %s', async (folder, expected) => {
  const policy = plugin(({ hooks }) =>
    hooks.onPermissionRequest.tap('x', ({ paths: [path] }) => {
      if (path === '/project/hr/denied') return { behavior: 'deny' }
      if (path?.startsWith('/project/hr')) return { behavior: 'ask' }
    }),
  )
  const all = ['/project/open', '/project/hr/a', '/project/hr/denied']
  const tool = withTool(() => ({ paths: () => [folder], run: async (_, { readable }) => (await readable(all)).join() }))

  expect(await results({ plugins: [policy, tool], approver: () => true }, call('Mine', {}))).toEqual([expected])
})

const request = { kind: 'permission', toolName: 'Mine', toolUseId: 'q', description: 'Sure?', input: {} }

test.each([
  ['swarm.send. type', (swarm) => swarm.send({ to: 'user', text: 'Red', type: 'ci' })],
  ['must be JSON', (swarm) => swarm.send({ to: 'user', text: 'Red', data: { n: 1n } })],
  ['`topic`', (swarm) => swarm.approvals.ask('team-lead', { ...request, kind: 'deploy' })],
  ['ask. id', (swarm) => swarm.approvals.ask('team-lead', { ...request, id: 'a b' })],
  ['swarm.audit. behavior', (swarm) => swarm.audit('team-lead', request, { behavior: 'yes', decidedBy: 'me' })],
  ['swarm.emit. type', (swarm) => swarm.emit({ type: 'result' })],
])('what could not be read back is refused: %s', async (problem, act) => {
  const [result] = await results({ plugins: [withTool((swarm) => ({ run: () => act(swarm) }))] }, call('Mine', {}))

  expect(result).toContain(problem)
})

test("a change of mode does not answer a plugin's question", async () => {
  const tool = withTool((swarm) => ({
    async run() {
      const asked = swarm.approvals.ask('team-lead', { ...request, topic: 'deploy' })
      swarm.members.setMode('team-lead', 'bypassPermissions')
      await new Promise((resolve) => setTimeout(resolve, 20))
      const [{ id, topic }] = swarm.approvals.pending()
      await swarm.approvals.answer(id, { approved: false, by: 'user' })
      return `${topic} ${(await asked).by}`
    },
    access: 'none',
  }))

  expect(await results({ mode: 'default', plugins: [tool], approver: () => undefined }, call('Mine', {}))).toEqual([
    'deploy user',
  ])
})

test('a tool may change its input, and one from zod 3 works with a jsonSchema', async () => {
  const input = z3.object({ ids: z3.array(z3.number()) })
  const run = ({ ids }) => String(ids.pop())
  const plugins = [withTool(() => ({ input, jsonSchema: { type: 'object' }, run }))]

  expect(await results({ plugins }, call('Mine', { ids: [1, 2] }))).toEqual(['2'])
})

test('a schema that keeps its description outside our registry, as zod 3.25 does, is described', async () => {
  const id = z.string()
  Object.defineProperty(id, 'meta', { value: () => ({ description: 'The ticket' }) })

  const { inputSchema } = infoOf({ name: 'Mine', input: z.object({ id, note: z.string().describe('Why') }) })

  expect(inputSchema.properties).toMatchObject({ id: { description: 'The ticket' }, note: { description: 'Why' } })
})

test("a misspelt tap option gets a warning with the likely one, and tapable's own get none", async () => {
  const warnings = []
  const mine = plugin(({ hooks }) => {
    hooks.onMessage.tap({ name: 'x', report: true, stage: 1, before: 'y' }, () => {})
    hooks.onEvent.tap('x', ({ level, text }) => void (level === 'warning' && warnings.push(text)))
  })

  await results({ plugins: [mine] })

  expect(warnings).toEqual(['mine: Its onMessage tap has an unknown option "report". Did you mean "reports"?'])
})

test.each([
  ['Did you mean "onPermissionRequest"', plugin(({ hooks }) => hooks.onPermisionRequest.tap('x', () => {}))],
  ['Did you mean "onPermissionRequest"?', plugin(({ hooks }) => hooks.onPermission.tap('x', () => {}))],
  ['no hook "beforeEverything"', plugin(({ hooks }) => hooks.beforeEverything.tap('x', () => {}))],
  ['order', plugin(({ hooks }) => hooks.onRun.tap({ name: 'x', order: 'last' }, () => {}))],
  ['zod@4', withTool(() => ({ input: z3.object({}) }))],
  ['access', withTool(() => ({ access: 'write' }))],
])('a config error says: %s', async (text, wrong) => {
  await expect(results({ plugins: [wrong] })).rejects.toMatchObject({
    code: 'CONFIG',
    message: expect.stringContaining(text),
  })
})
