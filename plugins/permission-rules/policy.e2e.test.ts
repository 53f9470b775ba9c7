import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from '../../tests/support/project.js'

test('check names what decides, for the member that is named, and protects what the config imports', async () => {
  const project = await createProject({
    files: { 'policy/x.ts': 'export {}' },
    mode: 'acceptEdits',
    members: [{ name: 'reader', mode: 'readOnly' }],
  })
  project.write('swarm.config.ts', `import './policy/x'\n${project.read('swarm.config.ts')}`)

  expect(await project.json('policy', 'check', 'Edit', 'a.ts', '--as', 'reader')).toMatchObject({
    behavior: 'deny',
    decidedBy: 'permission-rules: readOnly mode',
  })
  expect((await project.swarm('policy', 'check', 'Edit', 'policy/x.ts')).stdout).toContain(
    'ask, by permission-rules: protected path',
  )
  expect(await project.swarm('policy', 'check', 'bash')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('swarm policy check Bash ARG'),
  })
  expect(project.exists(project.state)).toBe(false)
})

test('replay lists what a new rule changes and can fail a job, and "always" rules are listed and taken back', async () => {
  const project = await createProject({
    scripts: { lead: ['touch one', 'ls'].map((command) => call('Bash', { command })) },
  })
  await project.swarm('up', 'Go', '--detach')
  const { id } = await until(async () => (await project.json('approvals'))[0])
  await project.swarm('approve', id, '--always')
  await until(() => project.model.results('lead').length === 2)
  await project.swarm('down')

  expect(await project.swarm('policy', 'replay', '--strict')).toMatchObject({
    exitCode: 0,
    stdout: '0 of 2 decisions change.',
  })
  expect(await project.json('policy', 'always')).toMatchObject([{ rule: 'Bash(touch one)' }])
  await project.swarm('policy', 'always', '--revoke', 'Bash(touch one)')
  expect(await project.json('policy', 'always')).toEqual([])
  project.configure({ plugins: ["p.permissionRules({ deny: ['Bash(ls)'] })"] })
  expect(await project.swarm('policy', 'replay', '--strict')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^allow → deny .*Bash\(ls\).*\n1 of 2/),
  })
})

test('policy check knows what the sandbox contains, and whose checkout it is', async () => {
  const project = await createProject({
    mode: 'acceptEdits',
    members: [{ name: 'ann', worktree: true }],
    plugins: ['p.sandbox({ autoAllow: true })'],
  })
  project.commit()
  const check = (...args) => project.json('policy', 'check', 'Bash', ...args)

  expect(await check('rm -r src')).toMatchObject({ behavior: 'ask' })
  expect(await check('rm -r src ../elsewhere', '--as', 'ann')).toMatchObject({ decidedBy: 'permission-rules: sandbox' })
  expect(await check('echo > swarm.config.ts', '--as', 'ann')).toMatchObject({ behavior: 'ask' })
  expect(await check('gh pr view 1', '--as', 'ann', '--unsandboxed')).toMatchObject({
    behavior: 'ask',
    rules: ['Unsandboxed(gh pr view 1)'],
  })
})

test('`approve --rule` grants a written rule, and a rule that can not be read answers nothing', async () => {
  const project = await createProject({
    scripts: { lead: ['touch a', 'touch b'].map((command) => call('Bash', { command })) },
  })
  project.start(['up', '--stay', 'Go'])
  const { id } = await until(async () => (await project.json('approvals'))[0])

  const refused = await project.swarm('approve', id, '--rule', 'Bash(touch')
  expect([refused.exitCode > 0, refused.stderr]).toEqual([true, expect.stringContaining('Bash(touch')])
  const { stdout } = await project.swarm('approve', id, '--rule', 'Bash(touch *)', '--for', '8h')
  expect(stdout).toContain('Allowed for 8h: Bash(touch *)')
  await until(() => project.exists('b'))
})
