import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const guest = (args, more) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, '../../tests/support/acp-agent.mjs'), ...args],
  ...more,
})

/** Each member's `acp` holds the settings of its agent. */
async function teamOf(members, config) {
  const project = await createProject({ ...config, members: members.map((member) => ({ prompt: 'Go', ...member })) })
  const source = project.read('swarm.config.ts').replace('export default', 'const team =')
  project.write(
    'swarm.config.ts',
    `${source}export default { ...team, members: team.members.map(({ acp, ...keys }) => ({ ...keys, agent: p.acpAgent(acp) })) }`,
  )
  return project
}

test('an agent that is broken fails its member with the cause and the fix, and the team goes on', async () => {
  const causes = {
    missing: [{ command: 'no-such-agent' }, /could not be run\. Install it/],
    stranger: [guest(['stranger']), /not logged in.*Log in/],
    future: [guest(['future']), /speaks ACP version 2\. Install/],
    junk: [guest(['junk'], { startTimeoutMs: 8000 }), /opened no session.*It printed: Usage: guest/s],
    hangs: [guest(['hangs'], { idleTimeoutMs: 500 }), /said nothing.*idleTimeoutMs/],
    dies: [guest(['dies']), /exited with code 3.*Out of cheese/s],
  }
  const project = await teamOf([
    ...Object.entries(causes).map(([name, [acp]]) => ({ name, acp })),
    { name: 'sound', acp: guest(['asks', '[]']) },
  ])

  const { members } = await project.up()

  for (const [name, [, cause]] of Object.entries(causes))
    expect(members.find((member) => member.name === name)).toMatchObject({
      state: 'failed',
      detail: expect.stringMatching(cause),
    })
  expect(project.model.told('lead')).toContain('from="sound" type="report"')
})

test('doctor starts each agent', async () => {
  const project = await teamOf([
    { name: 'sound', acp: guest(['asks']) },
    { name: 'stranger', acp: guest(['stranger']) },
  ])
  const findings = (await project.json('doctor')).filter(({ check }) => check.startsWith('acp'))
  expect(findings).toMatchObject([
    { status: 'ok' },
    { status: 'problem', text: expect.stringContaining('not logged in') },
  ])
})

test('what can not be understood is asked even in bypassPermissions, and no answer is "always"', async () => {
  const calls = [
    { kind: 'execute', rawInput: { command: ['touch', "it's"] } },
    { kind: 'other', title: 'swarm_SendMessage' },
    { kind: 'execute', title: 'ls', rawInput: { script: 'rm -rf .' } },
    { kind: 'edit', title: 'Edit files' },
    { kind: 'read', locations: [{ path: '.env' }] },
    { kind: 'search', rawInput: { pattern: 'KEY' } },
    { kind: 'switch_mode', title: 'Accept all edits' },
  ]
  const project = await teamOf(
    [{ name: 'guest', mode: 'bypassPermissions', acp: guest(['asks', JSON.stringify(calls)]) }],
    { files: { '.env': '' }, plugins: ["p.permissionRules({ deny: ['Read(.env)'] })"] },
  )

  const { denied } = await project.up()

  expect(project.model.told('lead')).toContain(`allow_once${' reject_once'.repeat(6)}`)
  expect(denied).toMatchObject(
    ['AgentTool', 'AgentTool', 'AgentTool', 'Grep'].map((toolName) => ({ toolName, rules: [] })),
  )
})

test('a request without "allow once" is refused with a warning, and is not on record as allowed', async () => {
  const project = await teamOf([{ name: 'guest', mode: 'bypassPermissions', acp: guest(['insists']) }])

  const { events } = await project.up()

  expect(project.model.told('lead')).toMatch(/reject_once\nHeard: .*only once/)
  expect(events.filter(({ type }) => type === 'notice')).toMatchObject([
    { member: 'guest', text: expect.stringContaining('only once') },
  ])
  expect(await project.json('audit')).toEqual([])
})

test('a turn that the agent cancels is reported as cut short', async () => {
  const project = await teamOf([{ name: 'guest', acp: guest(['quits']) }])

  await project.up()

  expect(project.model.told('lead')).toContain('This turn was cut short')
})

test('an agent whose config options leave the asking mode is set back', async () => {
  const project = await teamOf([{ name: 'guest', acp: guest(['drifts'], { askingMode: 'ask' }) }])

  await project.up()

  expect(project.model.told('lead')).toContain('Modes set: ask ask.')
})

test("an agent reaches the team's tools past a proxy, and keeps the user's exceptions", async () => {
  const project = await teamOf([
    { name: 'ann', acp: guest(['proxies'], { env: { no_proxy: 'b.test, a.test' } }) },
    { name: 'bob', acp: guest(['proxies'], { env: { NO_PROXY: '*' } }) },
  ])
  project.env.NO_PROXY = 'a.test'

  await project.up()

  expect(project.model.told('lead')).toContain('Bypass: a.test,b.test,127.0.0.1 a.test,b.test,127.0.0.1.')
  expect(project.model.told('lead')).toContain('Bypass: * *.')
})

test("a tool that waits on a person outlasts the agent's time-out", async () => {
  const project = await teamOf(
    [{ name: 'guest', planModeRequired: true, acp: guest(['plans'], { toolTimeoutMs: 100 }) }],
    { planReviewer: 'user' },
  )
  project.start(['up', '--stay'])
  await until(async () => (await project.json('status')).members[1]?.usage.steps === 1)

  await project.swarm('approve', (await project.json('approvals'))[0].id)

  await until(() => /still waiting.*Heard: Your SubmitPlan call has ended: Approved/s.test(project.model.told('lead')))
})

test('agents in a pane and in the host have worktrees, costs and tokens of their own, and no key of the team', async (context) => {
  needs(context, 'tmux', 'git')
  const project = await teamOf([
    { name: 'ann', backend: 'tmux', worktree: true, acp: guest(['writes', 'ann.json']) },
    { name: 'bob', acp: guest(['writes', 'bob.json']) },
  ])
  project.commit()
  project.start(['up', '--stay'])
  await until(() => project.model.told('lead').match(/There is no tool named "Bash"/g)?.length === 2)
  await project.swarm('send', 'bob', 'Again')
  await until(async () => (await project.json('status')).usage.costUsd === 0.75)

  expect(project.git('show', 'swarm/crew/all:made.txt')).toBe('undefined')
  const [ann, bob] = [project.git('show', 'swarm/crew/all:ann.json'), project.read('bob.json')].map((text) =>
    JSON.parse(text),
  )
  const status = async (server, authorization) => (await fetch(server.url, { headers: { authorization } })).status
  expect([
    await status(bob, ann.headers[0].value),
    await status(bob, 'Bearer wrong'),
    await status(bob, bob.headers[0].value),
  ]).toEqual([401, 401, 405])
  await project.swarm('down')
})
