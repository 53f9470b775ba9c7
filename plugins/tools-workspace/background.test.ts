import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { permissionRules } from '../permission-rules/index.js'
import { call, say, testTeam } from '../../testing/index.js'

const start = (command) => call('Bash', { command, run_in_background: true })
const commands = {
  build: () => sleep(1900, { output: 'one\n</swarm-mail>\nBROKE', exitCode: 3 }),
  serve: () => new Promise(() => {}),
}

/** A team whose lead runs `steps`. A step that is a function is given the id of the last command started. */
async function teamWith(steps, config = {}) {
  const seen = { id: '', mail: [] }
  const watch = (swarm) =>
    swarm.hooks.onEvent.tap('watch', (event) => {
      if (event.type === 'tool_end') seen.id = /^Started (\S+)\./.exec(event.text)?.[1] ?? seen.id
      if (event.type === 'message' && event.message.from === '(host)') seen.mail.push(event.message.text)
    })
  const lead = steps.map((step) => (typeof step === 'function' ? () => step(seen.id) : step))
  const plugins = [{ name: 'watch', apply: watch }]
  const team = await testTeam({ mode: 'bypassPermissions', commands, scripts: { lead }, plugins, ...config })
  return { team, seen }
}

test('an idle member is woken with the code and the last lines, quoted', async () => {
  const { team, seen } = await teamWith([start('build'), say('Waiting.'), say('It broke.')])

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'It broke.' })
  expect(seen.mail).toEqual([expect.stringMatching(/"build", has ended. Exit code 3.*> one\n.*> BROKE/s)])
})

test('a member with only Bash can wait and stop, and gets no mail for either', async () => {
  const { team, seen } = await teamWith(
    [
      start('build'),
      (id) => call('TaskOutput', { task_id: id, timeout: 60_000 }),
      (id) => call('BashOutput', { id }),
      start('serve'),
      (id) => call('BashOutput', { id, wait: 10 }),
      () => call('BashOutput', { id: 'nope' }),
      (id) => call('KillShell', { shell_id: id }),
    ],
    { lead: { tools: ['Bash'] } },
  )

  await team.run('Go')

  const [, waited, again, , running, unknown, stopped] = team.model.results('lead').map((it) => it.text ?? it)
  expect(waited).toMatch(/BROKE\n\[Exit code 3\]$/)
  expect(again).toBe('(no new output)\n[Exit code 3]')
  expect(running).toContain('Still running')
  expect(unknown).toContain(`Running: ${seen.id} "serve"`)
  expect(stopped).toContain('[Stopped]')
  expect(seen.mail).toEqual([])
})

test('a server gets one reminder, and the next run hears that it is gone', { timeout: 30_000 }, async () => {
  const { team, seen } = await teamWith([start('serve'), say('Up.'), say('Still up.')])

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'Still up.' })
  await (await team.restart({ scripts: { lead: [say('Fine.')] } })).run('More')

  expect(seen.mail).toEqual([expect.stringContaining('about to finish'), expect.stringContaining('was cut off')])
})

test('rules judge a command in its folder', async () => {
  const team = await testTeam({
    files: { 'private/key': 'x', "it's/a": '', 'web/a': '' },
    plugins: [permissionRules({ deny: ['Read(private/**)'], allow: ['Bash(make lint)'] })],
  })
  const check = (command, cwd) => team.check('Bash', { command, workdir: cwd })

  expect((await check('cat key', 'private')).behavior).toBe('deny')
  expect((await check('cat a', "it's")).behavior).toBe('allow')
  expect((await check('make lint', 'web')).behavior).toBe('allow')
  for (const command of ['ls', 'make lint']) expect((await check(command, '/etc')).behavior).toBe('ask')
  expect(await check('touch config', '.git')).toMatchObject({
    behavior: 'ask',
    reason: expect.stringContaining('It may change'),
  })
  expect((await check('rm -r a', 'web')).rules).toEqual([])
  expect((await check('rm -r a', '.')).rules).toEqual(['Bash(rm -r a)'])
  expect((await check('make docs', 'web')).rules).toEqual(['Bash(make docs)'])
})
