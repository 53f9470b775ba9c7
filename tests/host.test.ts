import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { call, say } from '../testing/index.js'
import { needs } from './support/needs.js'
import { BIN, createProject, until } from './support/project.js'

test("a pause of the host uses up neither a command's time nor maxMinutes", async () => {
  const command = 'touch began; until [ -e go ]; do sleep 0.05; done; echo BUILT'
  const project = await createProject({
    mode: 'bypassPermissions',
    plugins: ['p.budget({ maxMinutes: 0.1 })'],
    scripts: { lead: [call('Bash', { command, timeout: 3000 }), say('Done.')] },
  })
  const host = project.start(['up', 'Go'])
  await until(() => project.exists('began'))

  process.kill(host.pid, 'SIGSTOP')
  project.write('go', '')
  await sleep(6500)
  process.kill(host.pid, 'SIGCONT')

  expect((await host).exitCode, host.output()).toBe(0)
  expect(project.model.results('lead')).toEqual(['BUILT\n'])
})

test('verbs give up on a frozen host, and leave it nothing to carry out when it wakes', async () => {
  const project = await createProject()
  const host = project.start(['up', '--stay'])
  await until(async () => (await project.json('status')).running)

  process.kill(host.pid, 'SIGSTOP')
  const verbs = await Promise.all(
    [['status'], ['send', 'team-lead', 'LATE'], ['down']].map((args) => project.swarm(...args)),
  )
  process.kill(host.pid, 'SIGCONT')

  for (const verb of verbs)
    expect(verb).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`kill -CONT ${host.pid}`) })
  expect((await project.json('status')).running).toBe(true)
  expect(project.model.told('lead')).not.toContain('LATE')
})

test('a user with no passwd entry and no HOME is told what to set, and can then work', async (context) => {
  needs(context, 'unshare')
  const project = await createProject()
  const nobody = (...args) => project.run('unshare', '--user', '--map-user=54321', process.execPath, BIN, ...args)
  const { SWARM_HOME } = project.env
  delete project.env.HOME
  delete project.env.SWARM_HOME

  for (const verb of ['up', 'status'])
    expect(nobody(verb)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/^[^\n]*Set SWARM_HOME[^\n]*$/) })

  project.env.SWARM_HOME = SWARM_HOME
  expect(nobody('up')).toMatchObject({ exitCode: 0 })
  expect(nobody('memory', 'add', 'style', 'Use tabs.', '--description', 'Style')).toMatchObject({ exitCode: 0 })
})

test.each(['--no-detach', '--detach'])('two projects that choose one name at once both run (%s)', async (flag) => {
  // Each has chosen its name by the time that a plugin is applied, and waits there for the other.
  const meet = `{ name: 'meet', async apply() {
    const fs = await import('node:fs')
    fs.writeFileSync('chosen', '')
    while (!['project', 'other'].every((dir) => fs.existsSync('../' + dir + '/chosen'))) await new Promise((go) => setTimeout(go, 10))
  } }`
  const project = await createProject({ plugins: [meet] })
  const folders = [project.dir, project.path('../other')]
  fs.cpSync(folders[0], folders[1], { recursive: true })

  const runs = await Promise.all(folders.map((cwd) => project.start(['up', '--json', flag, 'Go'], { cwd })))
  await Promise.all(folders.map((cwd) => project.start(['down'], { cwd })))

  expect(runs).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }])
  expect(runs.map(({ stdout }) => /"team":"(.*?)"/.exec(stdout)[1]).toSorted()).toEqual(['crew', 'crew-2'])
})
