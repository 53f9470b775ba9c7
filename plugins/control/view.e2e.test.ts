import { call, say } from 'swarmup/testing'
import { findTeam } from 'swarmup'
import { expect, onTestFinished, test } from 'vitest'
import { connectToHost } from '../../lib/host/client.js'
import { createProject, KEY, until } from '../../tests/support/project.js'

test('the socket serves the view and a history, with what an earlier host did, short paths and no key', async () => {
  const project = await createProject({
    members: [{ name: 'ann', prompt: 'Go', worktree: true }],
    plugins: [`p.permissionRules({ allow: ['Bash'] })`],
    files: { 'fail.sh': `seq 100; echo "$PWD/a.js is broken, ${KEY}"; exit 1` },
    scripts: { ann: [call('Bash', { command: 'sh fail.sh' }), say('It **fails**.')] },
  })
  project.commit()
  await project.up('Test')
  const host = project.start(['up', '--stay'])
  await until(() => host.output().includes('The team is quiet'))
  const client = await connectToHost(findTeam({ cwd: project.dir, home: project.env.SWARM_HOME }))
  onTestFinished(client.close)

  const { version, view } = await client.request('(view)', {})
  expect(view.feed.find(({ tone }) => tone === 'failure')).toMatchObject({
    member: 'ann',
    text: 'sh fail.sh',
    result: { text: expect.stringContaining('100\na.js is broken, [redacted]') },
  })
  expect(view.feed.slice(-2).map(({ text }) => text)).toEqual([
    'Resumed team crew: team-lead, ann',
    'The team is quiet: done.',
  ])
  expect(await client.request('(view)', { since: version })).toEqual({ version })

  const { items } = await client.request('(history)', { name: 'ann' })
  expect(items.find(({ kind }) => kind === 'call').result.text).toMatch(/^1\n2\n/)
  await expect(client.request('(history)', { name: 'nobody' })).rejects.toThrow('No member is named "nobody"')
})
