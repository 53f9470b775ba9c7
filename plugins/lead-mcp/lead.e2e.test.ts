import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { call, say } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { BIN, createProject, isAlive, until } from '../../tests/support/project.js'

/** The official client, on `swarm mcp` started outside the project. */
async function connect(project) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'mcp', '--config', project.path('swarm.config.ts')],
    cwd: project.top,
    env: project.env,
    stderr: 'pipe',
  })
  const client = new Client({ name: 'test', version: '1' })
  const seen = { stderr: '', errors: [] }
  transport.stderr.on('data', (chunk) => (seen.stderr += chunk))
  Object.assign(client, { onerror: (error) => seen.errors.push(error) })
  await client.connect(transport)
  onTestFinished(() => client.close())
  async function use(name, input = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options)
    return `${isError ? 'ERROR ' : ''}${content[0].text}`
  }
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name)
  return { client, use, toolNames, seen, pid: transport.pid }
}

const WAIT = { waitMs: 20_000 }

test('an assistant creates, leads and deletes a team, and only the protocol reaches stdout', async () => {
  const project = await createProject({
    model: undefined,
    scripts: { scout: [say('FOUND IT')] },
    plugins: [`(console.log('NOISE'), null)`],
  })
  const { use, toolNames, seen } = await connect(project)

  const names = await toolNames()
  expect(names).toEqual(expect.arrayContaining(['TeamCreate', 'TeamDelete', 'ReadMail', 'SpawnTeammate', 'TaskCreate']))
  expect(names).not.toContain('Bash')
  expect(await use('ReadMail')).toMatch(/^ERROR .*TeamCreate first/)
  expect(await use('TeamCreate', { team_name: 'research', description: 'Finds things' })).toMatch(
    /team-lead@research[^]*Finds things/,
  )
  expect(await toolNames()).toEqual(names)
  expect(await use('TeamCreate')).toMatch(/^ERROR You already lead team research/)
  expect(await use('Bash', { command: 'true' })).toMatch(/^ERROR .*no tool named "Bash"/)
  await use('SpawnTeammate', { name: 'scout', prompt: 'Look', model: 'local/scripted' })
  expect(await use('ReadMail', WAIT)).toMatch(/^<swarm-mail from="scout" type="report">\nFOUND IT/)
  expect(await use('ReadMail')).toMatch(/^No new mail/)
  expect((await project.swarm('logs', 'team-lead')).stdout).toContain('FOUND IT')
  expect(await use('TeamDelete')).toMatch(/^ERROR .*still run: scout/)
  await use('StopTeammate', { name: 'scout' })
  expect(await use('TeamDelete')).toMatch(/^Deleted team research/)

  expect(project.exists(`${project.env.SWARM_HOME}/teams/research`)).toBe(false)
  expect(await use('TeamCreate')).toMatch(/^Team crew has started/)
  expect(project.model.bodies).toHaveLength(1)
  expect(seen).toEqual({ stderr: expect.stringContaining('NOISE'), errors: [] })
})

test('a request waits for a person, and ReadMail says so', async () => {
  const project = await createProject({
    members: [{ name: 'coder', prompt: 'Go' }],
    scripts: { coder: [call('Bash', { command: 'echo ran > log' }), say('DONE')] },
  })
  const { use } = await connect(project)
  await use('TeamCreate')

  const [, id] = /wait for a person: 1.\n- (\S+), from coder/.exec(await use('ReadMail', WAIT))
  expect(project.exists('log')).toBe(false)
  await project.swarm('approve', id)

  expect(await use('ReadMail', WAIT)).toContain('DONE')
  expect(project.read('log')).toBe('ran\n')
})

test('a plan that waits for the assistant is neither a stall nor a request for a person', async () => {
  const project = await createProject({
    members: [{ name: 'coder', prompt: 'Go', planModeRequired: true }],
    scripts: { coder: [call('SubmitPlan', { plan: 'THE PLAN' })] },
  })
  const { use } = await connect(project)
  await use('TeamCreate')

  const mail = await use('ReadMail', WAIT)
  expect(mail).toContain('THE PLAN')
  expect(mail).not.toContain('for a person')
  expect(await until(async () => (await project.json('status')).status)).toBe('done')
})

test('mail outlasts a cancelled ReadMail, an interrupt and the server itself', async () => {
  const project = await createProject()
  const first = await connect(project)
  await first.use('TeamCreate')
  await expect(first.use('ReadMail', WAIT, { timeout: 200 })).rejects.toThrow(/timed out/)
  await project.swarm('send', 'team-lead', 'ONE')
  await project.swarm('interrupt', 'team-lead')
  expect(await first.use('ReadMail', WAIT)).toContain('ONE')
  await project.swarm('send', 'team-lead', 'TWO')
  await first.client.close()
  expect(isAlive(first.pid)).toBe(false)

  const second = await connect(project)
  expect(await second.use('TeamCreate')).toMatch(/^Team crew has resumed/)
  const mail = await second.use('ReadMail')
  expect(mail).toContain('TWO')
  expect(mail).not.toContain('ONE')
})

test('calls made together run in order, and a coordinator gets its workers', async () => {
  const project = await createProject({
    plugins: ['p.coordinator()'],
    scripts: { a: [say('A DONE')], b: [say('B DONE')] },
  })
  const { use, toolNames } = await connect(project)
  expect(await toolNames()).toContain('SpawnWorker')

  await Promise.all([use('TeamCreate'), ...['a', 'b'].map((name) => use('SpawnWorker', { name, prompt: 'Go' }))])
  let mail = ''
  await until(async () => (mail += await use('ReadMail', { waitMs: 200 })).match(/[AB] DONE/g)?.length === 2)

  const kinds = project.read(`${project.state}/transcripts/team-lead.ndjson`).match(/(?<=^{"kind":")(reply|result)/gm)
  expect(kinds).toEqual(['reply', 'result', 'reply', 'result'])
})

test('a call that the client gave up on answers through ReadMail', async () => {
  const tool = `{ name: 'Deploy', description: 'Deploys', input: { safeParse: (data) => ({ success: true, data }) }, jsonSchema: { type: 'object' }, run: () => 'DEPLOYED' }`
  const project = await createProject({ plugins: [`{ name: 'deploy', apply: (swarm) => swarm.tools.add(${tool}) }`] })
  const { use } = await connect(project)
  await use('TeamCreate')
  const giveUp = new AbortController()
  const deploy = use('Deploy', {}, { signal: giveUp.signal })
  const [, id] = /- (\S+), from team-lead/.exec(await use('ReadMail', WAIT))
  giveUp.abort()
  await expect(deploy).rejects.toThrow(/abort/)
  await project.swarm('approve', id)

  expect(await use('ReadMail', WAIT)).toContain('Your Deploy call has ended: DEPLOYED')
})

test('a budget ends the team, the assistant hears why, and a raised limit resumes it', async () => {
  const members = [{ name: 'coder', prompt: 'Go' }]
  const scripts = { coder: [call('TaskList', {}), say('DONE')] }
  const project = await createProject({ members, scripts, plugins: ['p.budget({ maxSteps: 1 })'] })
  const { use } = await connect(project)
  await use('TeamCreate')

  expect(await use('ReadMail', WAIT)).toMatch(/^ERROR Team crew has ended as budget.*maxSteps/)
  project.configure({ members })
  await use('TeamCreate')
  expect(await use('ReadMail', WAIT)).toContain('DONE')
})

test('a wrong config and a second host are refused with the cause, and a signal frees the team', async () => {
  const project = await createProject({ membres: [] })
  const [first, second] = await Promise.all([connect(project), connect(project)])
  expect(await first.use('TeamCreate')).toMatch(/^ERROR .*swarm.config.ts is not valid[^]*membres/)
  project.configure()
  await first.use('TeamCreate')

  expect(await second.use('TeamCreate', { team_name: 'other' })).toContain(
    `running in this project, as process ${first.pid}`,
  )
  process.kill(first.pid, 'SIGTERM')
  await until(() => !isAlive(first.pid))
  expect(await second.use('TeamCreate')).toMatch(/^Team crew has resumed/)
})
