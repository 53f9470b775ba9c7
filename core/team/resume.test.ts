import { createTeam } from 'swarmup'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

const count = (text, part) => text.split(part).length - 1
const TEAM = '/swarm/teams/test'

test('a turn under way goes on after a clean stop, and nothing is given twice', async () => {
  const team = await testTeam({
    members: [{ name: 'ann', prompt: 'PROMPT' }],
    scripts: {
      ann: [
        async () => {
          await team.send({ from: 'user', to: 'ann', text: 'UNREAD' })
          team.end('stopped')
          return new Promise(() => {})
        },
      ],
    },
  })
  expect((await team.run('GOAL')).status).toBe('stopped')
  const next = await team.restart({ scripts: { ann: [say('RESUMED')] } })

  expect((await next.run('GOAL')).status).toBe('done')

  expect(['PROMPT', 'UNREAD'].map((text) => count(next.model.told('ann'), text))).toEqual([1, 1])
  expect(['GOAL', 'RESUMED'].map((text) => count(next.model.told('lead'), text))).toEqual([1, 1])
})

test('a host whose state is removed under it says so, and does not bring half a team back', async () => {
  function remove() {
    team.fs.rmSync(TEAM, { recursive: true })
    return say('Done.')
  }
  const team = await testTeam({ scripts: { lead: [remove] } })

  const { status, reason } = await team.run('Go')

  expect([status, reason]).toEqual(['failed', `The team's state in ${TEAM} was removed while it ran.`])
  expect(['config.json', 'host'].filter((name) => team.fs.existsSync(`${TEAM}/${name}`))).toEqual([])
})

test('a pending request is pending again, under its id, and its command runs once', async () => {
  const team = await testTeam({
    scripts: { lead: [call('Bash', { command: 'deploy' })] },
    approver: () => team.end('stopped'),
  })
  await team.run('Go')
  const [file] = team.fs.readdirSync(`${TEAM}/permissions/pending`)
  const asked = []
  const next = await team.restart({ approver: ({ id }) => asked.push(id) > 0 })

  await next.run()

  expect(asked).toEqual([file.replace('.json', '')])
  expect([...team.ran, ...next.ran]).toEqual(['deploy'])
})

test('a second host of a running team is refused', async () => {
  const team = await testTeam()
  const run = team.run('Go', { stay: true })
  await expect.poll(() => team.events.at(-1)?.type).toBe('quiet')

  await expect((await team.restart()).run()).rejects.toThrow(/already running.*swarm down/)

  team.end('stopped')
  await run
})

test('a run that needed approval is taken up again, not reported as done', async () => {
  const team = await testTeam({ scripts: { lead: [call('Bash', { command: 'deploy' })] } })
  expect(await team.run('Go')).toMatchObject({
    status: 'needs_approval',
    denied: [{ member: 'team-lead', rules: ['Bash(deploy)'] }],
  })
  const next = await team.restart({ scripts: { lead: [call('Bash', { command: 'deploy' })] }, approver: () => true })

  expect((await next.run('Go')).status).toBe('done')
  expect(next.ran).toEqual(['deploy'])
})

test('another goal keeps histories and resets usage; --fresh forgets them and keeps the audit log', async () => {
  const team = await testTeam({ files: { a: '' }, scripts: { lead: [call('Read', { file_path: 'a' })] } })
  await team.run('ONE')
  const second = await team.restart()
  expect((await second.run('TWO')).usage.steps).toBe(1)
  expect(second.model.told('lead')).toMatch(/ONE.*TWO/s)
  const third = await team.restart()

  await third.run('THREE', { fresh: true })

  expect(third.model.told('lead')).not.toMatch(/ONE|TWO/)
  expect(third.read(`${TEAM}/permissions/audit.ndjson`)).toContain('"toolName":"Read"')
})

test('the roster follows the config, and spawned teammates stay', async () => {
  const team = await testTeam({
    members: [{ name: 'ann', prompt: 'HISTORY' }, { name: 'bob' }],
    scripts: { lead: [call('SpawnTeammate', { name: 'temp', prompt: 'Go' })] },
  })
  await team.run('Go')
  const next = await team.restart({
    members: [{ name: 'Ann' }, { name: 'cat' }],
    scripts: { lead: [call('SendMessage', { to: 'ann', text: 'hi' })] },
  })

  const { members } = await next.run('More')

  expect(members.map(({ name }) => name)).toEqual(['team-lead', 'Ann', 'cat', 'temp'])
  expect(next.model.told('Ann')).toContain('HISTORY')
})

test('a team whose name another project owns gets -2, and keeps it', async () => {
  const team = await testTeam({ name: 'My Team!' })
  await team.run('Go')
  team.fs.mkdirSync('/other')
  const other = () =>
    createTeam({ name: 'my.team', model: team.model }, { ...team.system, cwd: '/other', home: '/swarm' })
  await other().run('Go')

  team.fs.rmSync('/swarm/teams/my-team', { recursive: true })

  expect([team.name, other().name]).toEqual(['my-team', 'my-team-2'])
})

test('state in a newer format is refused, untouched', async () => {
  const team = await testTeam()
  await team.run('Go')
  const newer = team.read(`${TEAM}/config.json`).replace('"formatVersion": 1', '"formatVersion": 2')
  team.fs.writeFileSync(`${TEAM}/config.json`, newer)
  const locks = team.fs.readdirSync(`${TEAM}/host`)

  await expect((await team.restart()).run('Go', { fresh: true })).rejects.toThrow(/format version 2.*Upgrade/)

  expect([team.read(`${TEAM}/config.json`), team.fs.readdirSync(`${TEAM}/host`)]).toEqual([newer, locks])
})

test('a turn that is cut off before it stores anything does not repeat the last report', async () => {
  const team = await testTeam({
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: { ann: [say('FIRST'), say('SECOND')] },
  })
  let turns = 0
  team.hooks.onTurnStart.tap('test', ({ name }) => {
    if (name === 'ann' && ++turns === 2) throw new Error('Cut off.')
  })
  const run = team.run('Go', { stay: true })
  await expect.poll(() => team.model.told('lead')).toContain('FIRST')
  await team.send({ from: 'user', to: 'ann', text: 'More' })
  await expect.poll(() => team.members.get('ann').state).toBe('failed')

  await team.send({ from: 'user', to: 'ann', text: 'Again' })

  await expect.poll(() => team.model.told('lead')).toContain('SECOND')
  team.end('stopped')
  await run
  const reports = team.events.filter(({ message }) => message?.type === 'report')
  expect(reports.map(({ message }) => message.text)).toEqual(['FIRST', 'SECOND'])
})

test('mail that the first host accepts while it opens outlasts that host', async () => {
  const team = await testTeam()
  team.hooks.onStart.tapPromise('test', async () => {
    await team.send({ from: 'user', to: 'team-lead', text: 'EARLY' })
    throw new Error('Cut off.')
  })
  await expect(team.run('GOAL')).rejects.toThrow('Cut off.')
  const next = await team.restart()

  await next.run('GOAL')

  expect(['EARLY', 'GOAL'].map((text) => count(next.model.told('lead'), text))).toEqual([1, 1])
})
