import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { spawn } from 'node:child_process'
import { call, say, together } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { BIN, createProject, until } from './support/project.js'

const MIB = 2 ** 20
const crowd = (length, more) => Array.from({ length }, (_, n) => ({ name: `m${n}`, ...more }))

async function cappedProject(options) {
  const project = await createProject(options)
  project.env.NODE_OPTIONS = '--max-old-space-size=160'
  return project
}

test('a config with more than 1,000 members is refused', async () => {
  const project = await cappedProject()
  project.write(
    'swarm.config.ts',
    `export default { members: Array.from({ length: 1e5 }, (_, n) => ({ name: 'm' + n })) }`,
  )

  expect(await project.swarm('up', 'Go')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('at most 1,000 members'),
  })
})

test('a team of 1,000 is refused one more member', async () => {
  const project = await cappedProject({
    members: crowd(999),
    scripts: { lead: [call('SpawnTeammate', { name: 'extra', prompt: 'Go' })] },
  })

  expect((await project.up('Go')).status).toBe('done')
  expect(project.model.results('lead')).toEqual([expect.stringContaining('at most 1,000 members')])
})

test.each([
  ['SendMessage', '1 MiB', { to: 'user', text: 'é'.repeat(MIB / 2 + 1) }],
  ['SubmitPlan', '1 MiB', { plan: 'x'.repeat(MIB + 1) }],
  ['MemoryWrite', '64 KiB', { type: 'project', name: 'big', content: 'x'.repeat(65_537) }],
])('%s past %s is an error to its caller, and the team goes on', async (tool, limit, input) => {
  const project = await cappedProject({ lead: { planModeRequired: true }, scripts: { lead: [call(tool, input)] } })

  const { status, events } = await project.up('Go')

  expect(status).toBe('done')
  expect(JSON.stringify(events.filter(({ isError }) => isError))).toContain(`the limit is ${limit}`)
})

test('a history past the context limit is compacted, and the transcript keeps all of it', async () => {
  const files = Object.fromEntries(crowd(60).map(({ name }) => [name, `FILE-${name}-\n${'some words\n'.repeat(1500)}`]))
  const project = await cappedProject({
    files,
    scripts: { lead: Object.keys(files).map((file_path) => call('Read', { file_path })) },
  })

  expect((await project.up('THE GOAL')).status).toBe('done')

  expect(project.model.told('lead')).toMatch(/was summarised.*THE GOAL.*FILE-m59-/s)
  expect(project.model.told('lead')).not.toContain('FILE-m0-')
  const [transcript] = project.run('grep', '-rl', 'FILE-m0-', project.state).stdout.split('\n')
  expect(new Set(project.read(transcript).match(/FILE-m\d+-/g)).size).toBe(60)
})

test('292 members read, search, call a model and run commands at once on 256 descriptors', async () => {
  const steps = [
    together(call('Read', { file_path: 'note' }), call('Grep', { pattern: 'TEXT', path: 'note' })),
    call('Bash', { command: 'sleep 0.2; cat note' }),
    say('Done'),
  ]
  const members = crowd(291, { prompt: 'Go' })
  const project = await createProject({
    files: { note: 'TEXT' },
    mode: 'bypassPermissions',
    members,
    scripts: Object.fromEntries(members.map(({ name }) => [name, steps])),
  })
  // Without -S this sets the hard limit too, up to which Node raises its own.
  const argv = ['-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, BIN, 'up', '--json']
  const host = spawn('sh', argv, { cwd: project.dir, env: project.env, stdio: ['ignore', 'pipe', 'inherit'] })
  onTestFinished(() => void host.kill('SIGKILL'))

  const events = (await text(host.stdout)).trim().split('\n')

  expect(events.filter((line) => /EMFILE|"error"|"isError":true/.test(line)).slice(0, 3)).toEqual([])
  expect(JSON.parse(events.at(-1)).status).toBe('done')
  const results = members.flatMap(({ name }) => project.model.results(name))
  expect(results.filter((result) => !result.includes('TEXT'))).toEqual([])
  expect(results).toHaveLength(291 * 3)
})

test('a reader of --json that stops reading holds the team, and then gets every event', async () => {
  const project = await cappedProject({
    scripts: { lead: Array.from({ length: 40 }, (_, n) => call('Read', { file_path: `missing-${n}` })) },
    // Each step adds 1 MiB of events. The plugin notes the backlog once the team has stood still for a while.
    plugins: [
      `{ name: 'loud', apply(swarm) {
        let [count, timer] = [0]
        swarm.hooks.onEvent.tap('loud', ({ type }) => {
          if (type !== 'step_end') return
          swarm.emit({ type: 'notice', level: 'info', text: 'N' + count++ + ' ' + '.'.repeat(${MIB}) })
          clearTimeout(timer)
          timer = setTimeout(() => swarm.system.fs.writeFileSync('backlog', String(process.stdout.writableLength)), 1000)
        })
      } }`,
    ],
  })
  const how = { cwd: project.dir, env: project.env, stdio: ['ignore', 'pipe', 'inherit'] }
  const host = spawn(process.execPath, [BIN, 'up', '--json', 'Go'], how)
  onTestFinished(() => void host.kill('SIGKILL'))
  const exit = once(host, 'exit')

  const backlog = await until(() => Number(project.read('backlog')) > MIB && Number(project.read('backlog')))
  const lines = (await text(host.stdout)).trim().split('\n')

  expect(backlog).toBeLessThan(6 * MIB)
  const events = lines.map((line) => JSON.parse(line))
  expect(events.flatMap((event) => /^N(\d+) /.exec(event.text)?.[1] ?? []).map(Number)).toEqual([...Array(41).keys()])
  expect([events.at(-1).status, (await exit)[0]]).toEqual(['done', 0])
})
