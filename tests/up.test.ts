import fs from 'node:fs'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { refuse } from './support/model-server.js'
import { createProject, isAlive, KEY, until } from './support/project.js'

test('a team changes a repo, with readable progress and a summary', async () => {
  const project = await createProject({
    files: { 'a.txt': 'old\n' },
    members: [{ name: 'coder', mode: 'acceptEdits' }],
    scripts: {
      lead: [
        call('SendMessage', { to: 'coder', text: 'Change a.txt' }),
        after('changed', say('All done.\n[coder] \x1b[2Jforged')),
      ],
      coder: [call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }), say('It is changed.')],
    },
  })

  const { exitCode, stdout } = await project.swarm('up', '007', 'is', 'the', 'goal')

  expect([exitCode, project.read('a.txt')]).toEqual([0, 'new\n'])
  expect(project.model.told('lead')).toContain('007 is the goal')
  expect(stdout).toMatch(
    /\[team-lead\] → coder: Change a.txt.*\[coder\] · Edit a.txt.*│ \[coder\] \\x1b\[2Jforged.*total +5.*Done\./s,
  )
  expect(project.model.bodies[0].authorization).toBe(`Bearer ${KEY}`)
})

test('--json prints only events, whatever a plugin prints, and exits by itself', async () => {
  const project = await createProject({
    plugins: ["{ name: 'noisy', apply() { console.log('NOISE'); setInterval(() => {}, 1000) } }"],
  })

  const { events, exitCode } = await project.up('Go')

  expect([exitCode, events[0].type, events.at(-1).type]).toEqual([0, 'started', 'result'])
})

test('an unattended run lists each refused call with its rule, and exits 4', async () => {
  const project = await createProject({ scripts: { lead: [call('Bash', { command: 'touch x' })] } })

  const { exitCode, stdout } = await project.swarm('up', 'Go')

  expect([exitCode, project.exists('x')]).toEqual([4, false])
  expect(stdout).toContain('allow with: Bash(touch x)')
})

test('a key that a provider echoes is written nowhere, and a failed run goes on once it is mended', async () => {
  const project = await createProject({ scripts: { lead: [refuse(401, `Wrong key ${KEY}`), say('Mended.')] } })

  const failed = await project.swarm('up', 'Go')

  expect([failed.exitCode, failed.all.includes('HTTP 401: Wrong key [redacted]')]).toEqual([1, true])
  expect(project.run('grep', '-rl', KEY, project.env.SWARM_HOME).stdout).toBe('')
  expect(fs.statSync(project.state).mode & 0o777).toBe(0o700)
  expect(await project.up()).toMatchObject({ status: 'done', text: 'Mended.' })
})

test('Ctrl-C ends a command that ignores it, keeps the state, and a second host is refused meanwhile', async () => {
  const command = 'trap "" TERM INT; echo $$ >> pid; sleep 100'
  const project = await createProject({
    mode: 'bypassPermissions',
    scripts: { lead: [call('Bash', { command }), say('Resumed.')] },
  })
  const host = project.swarm('up', 'Go')
  const pid = await until(() => project.read('pid'))
  expect(await project.swarm('up')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('already running') })

  host.kill('SIGINT')

  expect([(await host).exitCode, isAlive(Number(pid))]).toEqual([130, false])
  expect(await project.up()).toMatchObject({ status: 'done', text: 'Resumed.' })
  expect([project.read('pid'), project.model.results('lead')]).toEqual([
    pid,
    [expect.stringContaining('outcome is unknown')],
  ])
})

test('init writes a config that runs, names the missing key, and never overwrites', async () => {
  const project = await createProject()
  expect((await project.swarm('init')).exitCode).toBe(2)
  fs.rmSync(project.path('swarm.config.ts'))

  await project.swarm('init')
  const keyless = await project.swarm('up', 'Go')
  project.env.OLLAMA_HOST = project.model.url

  expect(keyless).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('ANTHROPIC_API_KEY') })
  expect((await project.up('Go', '--model', 'ollama/any')).status).toBe('done')
})

test('init allows the test command of a Python project', async () => {
  const project = await createProject({ files: { 'pyproject.toml': '' } })
  fs.rmSync(project.path('swarm.config.ts'))

  await project.swarm('init')

  expect((await project.json('policy', 'check', 'Bash', 'pytest -x')).behavior).toBe('allow')
  expect((await project.json('policy', 'check', 'Bash', 'npm test')).behavior).toBe('ask')
})

test('only an unknown verb executes the config, and finds plugins’ commands', async () => {
  const project = await createProject({
    plugins: [
      "{ name: 'x', apply: (swarm) => swarm.commands.add({ name: 'greet', description: '', run: (args) => (console.log(args.join('+')), 7) }) }",
    ],
  })

  expect(await project.swarm('greet', 'a', '--b')).toMatchObject({ exitCode: 7, stdout: 'a+--b' })
  expect(await project.swarm('gret')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "greet"?'),
  })
  project.write('swarm.config.ts', 'not a config (')
  expect((await project.swarm('--help')).exitCode).toBe(0)
  expect((await project.swarm('--version')).stdout).toMatch(/^\d+\.\d+\.\d+$/)
})
