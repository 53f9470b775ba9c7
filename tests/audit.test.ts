import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from './support/project.js'

test('modes, grants and revocations join one chain, which is filtered, reported and verified', async () => {
  const project = await createProject({
    members: [{ name: 'coder' }],
    scripts: { lead: ['touch one', 'touch two'].map((command) => call('Bash', { command })) },
  })
  await project.swarm('up', 'Go', '--detach')
  for (const count of [1, 2]) {
    const { id } = await until(async () => (await project.json('approvals'))[0])
    await project.swarm('approve', id, '--always')
    await until(() => project.model.results('lead').length === count)
  }
  await project.swarm('mode', 'coder', 'readOnly')
  await project.swarm('policy', 'always', '--revoke', 'Bash(touch one)')
  await project.swarm('down')
  project.write('.env', 'PIN=1234\n')
  await project.swarm('policy', 'always', '--revoke', 'Bash(touch two)')

  const entries = await project.json('audit')
  const notes = entries.flatMap(({ note }) => (note && note !== 'answer' ? note : []))
  expect(notes).toEqual(['grant', 'grant', 'mode', 'revocation', 'revocation'])
  expect([...new Set(entries.map(({ run, policy }) => `${run} ${policy}`))]).toEqual([
    expect.stringMatching(/^1 [\da-f]{64}$/),
  ])
  expect(await project.json('audit', '--member', 'Coder', '--since', '1h')).toMatchObject([
    { input: { to: 'readOnly' } },
  ])
  expect(await project.json('audit', '--decision', 'allow')).toHaveLength(2)
  expect(await project.json('audit', '--until', '1h')).toEqual([])
  const { auditHash } = await project.json('report')
  expect(await project.json('audit', '--verify', '--expect', auditHash)).toMatchObject({ ok: true, afterExpected: 0 })

  const log = `${project.state}/permissions/audit.ndjson`
  project.write(log, project.read(log).replace('touch one', 'touch uno'))
  expect(await project.swarm('audit', '--verify')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Entry 1, at line 1, was changed'),
  })
})
