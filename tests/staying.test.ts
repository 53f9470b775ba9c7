import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from './support/project.js'

test('a change of the config is told once, and shown until the next start', async () => {
  const project = await createProject({ files: { 'rules.ts': 'export const a = 1\n' } })
  project.write('swarm.config.ts', `import './rules.ts'\n${project.read('swarm.config.ts')}`)
  const host = project.start(['up', '--stay', 'Go'])
  await until(() => host.output().includes('Started team'))
  const told = () => host.output().split('next start').length - 1
  const check = () => project.swarm('policy', 'check', 'Bash', 'ls', '--json')
  function save(path, text) {
    project.write('saving', text)
    fs.renameSync(project.path('saving'), project.path(path))
  }

  save('rules.ts', project.read('rules.ts'))
  await sleep(1200)
  expect((await project.json('status')).sections.Config).toBeUndefined()
  expect(told()).toBe(0)

  save('rules.ts', 'export const a = 2\n')
  await until(told)
  save('swarm.config.ts', `${project.read('swarm.config.ts')}// More\n`)
  expect((await project.swarm('status')).stdout).toMatch(/\(swarm.config.ts, rules.ts\).*next start/)
  const { stdout, stderr } = await check()
  expect(JSON.parse(stdout)).toHaveProperty('behavior')
  expect(stderr).toContain('next start')

  await project.swarm('down')
  await host
  expect(told()).toBe(1)
  expect((await check()).stderr).toBe('')
})

test('logs --tail and --since give the end of the logs, and read no further back', async () => {
  const steps = (name) => [
    ...Array.from({ length: 60 }, (_, n) => call('Glob', { pattern: `${name}${n}` })),
    say('Over'),
  ]
  const project = await createProject({
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: { lead: steps('l'), ann: steps('a') },
  })
  const host = project.start(['up', '--stay', 'Go'])
  await until(async () => (await project.json('status')).status)
  const logs = async (...args) => (await project.swarm('logs', ...args)).stdout.split('\n')
  const all = await logs('--json')
  expect(await logs('--json', '--tail', '130')).toEqual(all.slice(-130))
  const { at } = JSON.parse(all.at(-120))
  expect(await logs('--json', '--since', new Date(at).toISOString())).toEqual(
    all.filter((line) => JSON.parse(line).at >= at),
  )

  const follower = project.start(['logs', 'ann', '-f', '-n', '1'])
  await until(() => follower.output().includes('says: Over'))
  await project.swarm('send', 'ann', 'Good morning')
  await until(() => follower.output().includes('Good morning'))
  expect(follower.output()).not.toContain('Glob')
  await project.swarm('down')
  await host

  const transcript = join(project.state, 'transcripts/ann.ndjson')
  fs.writeFileSync(transcript, `damaged\n${fs.readFileSync(transcript, 'utf8')}`)
  expect(await project.swarm('logs', '--tail', '3', '--since', '2h')).toMatchObject({ exitCode: 0, stderr: '' })
  expect(await project.swarm('logs', '--tail', '-1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('whole number'),
  })
})
