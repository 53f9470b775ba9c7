import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { call, say, together } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { findTeam } from '../system/find-team.js'
import { connectToHost } from '../lib/host/client.js'
import { needs } from './support/needs.js'
import { createProject, KEY, until } from './support/project.js'
import { faultsOf, filesWithKey, jobOf, processesOf } from './support/soak-checks.js'

// The seed fixes who is killed and when. How far each process has got by then is up to the machine.
const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 6)
const SEED = Number(process.env.SOAK_SEED ?? 1)
const BACKENDS = { ann: 'in-process', bob: 'tmux', cat: 'tmux' }
const NAMES = Object.keys(BACKENDS)
// A killed host's connection fails, and a member whose worker is killed drops its requests or fails.
const EXPECTED = ['DISCONNECTED', 'UNKNOWN_REQUEST', 'ALREADY_ANSWERED']

const round = fc.record({ victim: fc.constantFrom('host', 'starting host', 'bob', 'cat'), afterMs: fc.nat(700) })

async function createSoak() {
  let count = 0
  const script = ({ member, told }) => {
    if (!/mail-\d+\n<\/swarm-mail>(\n<swarm-mail.*\n.*\n<\/swarm-mail>)*$/.test(told.slice(-5000)))
      return say(`said-${++count}`)
    return together(
      call('Bash', { command: `echo job-${++count} >> ${project.path('ran.log')}; sleep 0.05` }),
      call('SendMessage', { to: NAMES[(NAMES.indexOf(member) + 1) % NAMES.length], text: `note-${++count}` }),
    )
  }
  const project = await createProject({
    members: NAMES.map((name) => ({ name, backend: BACKENDS[name], prompt: `prompt-${name}` })),
    scripts: Object.fromEntries(NAMES.map((name) => [name, script])),
  })
  const accepted = NAMES.map((to) => ({ to, text: `prompt-${to}` }))
  const approved = []
  const errors = []
  const stored = () => findTeam({ cwd: project.dir, home: project.env.SWARM_HOME })
  const note = (error) => void (EXPECTED.includes(error.code) || errors.push(error.message))

  function answer(client, { id, status, input }) {
    if (status !== 'pending') return
    const job = jobOf(input.command)
    const isApproved = !/[05]$/.test(job)
    if (isApproved) approved.push(job)
    client.request('answer', { id, approved: isApproved, by: 'tester' }).catch(note)
  }

  /** `ready` gives a client that answers every request, or nothing if the host ended first. */
  function startHost() {
    const child = project.start(['up', '--stay', '--approvals', 'wait', 'Go'])
    const host = { child, hasEnded: false }
    void child.then(() => (host.hasEnded = true))
    host.ready = (async () => {
      for (; !host.hasEnded; await sleep(10)) {
        const client = stored() && (await connectToHost(stored()))
        if (!client) continue
        await client.watch(({ type, request }) => type === 'approval' && answer(client, request))
        for (const request of await client.request('pending')) answer(client, request)
        return client
      }
    })().catch(note)
    return host
  }

  async function send(client, to) {
    const mail = { to, text: `mail-${++count}` }
    await client.request('send', mail).then(() => accepted.push(mail), note)
  }

  const lines = (path) => (project.read(path) ?? '').split('\n').filter(Boolean)
  function evidence() {
    const historyOf = (name) => {
      let entries = []
      for (let page = { before: Infinity }; page.before; entries = [...page.entries, ...entries])
        page = stored().history(name, page.before === Infinity ? {} : { before: page.before })
      return entries
    }
    return {
      histories: Object.fromEntries(['team-lead', ...NAMES].map((name) => [name, historyOf(name)])),
      ran: lines('ran.log'),
      accepted,
      approved,
      prompts: project.model.bodies.map(({ messages }) => messages),
    }
  }
  return { project, startHost, send, evidence, errors }
}

const membersOf = async (client) => (await client.request('status')).members

test(
  `${ROUNDS} kills, from seed ${SEED}, lose nothing, repeat nothing and leave no process or key`,
  { timeout: 120_000 + ROUNDS * 10_000 },
  async (context) => {
    needs(context, 'tmux')
    const { project, startHost, send, evidence, errors } = await createSoak()
    const kills = { host: 0, 'starting host': 0, worker: 0 }
    let host = startHost()
    let mails = 0
    let isStreaming = true
    onTestFinished(() => void (isStreaming = false))
    const stream = (async () => {
      for (;;) {
        const client = await host.ready
        if (!isStreaming) return
        if (client) await send(client, NAMES[mails++ % NAMES.length])
        await sleep(120)
      }
    })()

    async function connected() {
      const client = await host.ready
      expect(client, host.child.output()).toBeDefined()
      return client
    }
    async function killHost(kind) {
      host.child.kill('SIGKILL')
      expect((await host.child).signal, host.child.output()).toBe('SIGKILL')
      await host.ready
      kills[kind]++
      host = startHost()
    }

    const killed = new Set()
    for (const { victim, afterMs } of fc.sample(round, { seed: SEED, numRuns: ROUNDS, unbiased: true })) {
      const client = victim === 'starting host' ? undefined : await connected()
      if (!NAMES.includes(victim)) {
        await sleep(afterMs)
        await killHost(host.child.output().includes(' team ') ? 'host' : 'starting host')
        continue
      }
      const pid = await until(async () => {
        const member = (await membersOf(client)).find(({ name }) => name === victim)
        return !killed.has(member.pid) && member.pid
      })
      await sleep(afterMs)
      process.kill(pid, 'SIGKILL')
      killed.add(pid)
      kills.worker++
    }

    const client = await connected()
    isStreaming = false
    await stream
    // The user's mail starts a member again that was killed while it started, or too often.

    for (const name of NAMES) await send(client, name)
    await until(async () => {
      const { members, status } = await client.request('status')
      for (const { name, state } of members) if (state === 'failed') await send(client, name)
      return status && members.every(({ state }) => state === 'idle')
    })
    host.child.kill('SIGKILL')
    await host.child
    await expect.poll(() => processesOf(project)).toEqual([])
    // After a last resume the team has nothing left to do.
    expect((await project.up()).status).toBe('done')

    const found = evidence()
    console.log({ kills, messages: found.accepted.length, commands: found.ran.length })
    expect(found.ran.length).toBeGreaterThan(0)
    expect([...errors, ...faultsOf(found)]).toEqual([])
    await expect.poll(() => processesOf(project)).toEqual([])
    expect(filesWithKey(project)).toEqual([])
  },
)

test('the checks notice each kind of fault', async () => {
  const mail = { to: 'ann', text: 'mail-1' }
  const bash = (id, command) => ({ type: 'call', id, name: 'Bash', input: { command } })
  const project = await createProject({ files: { leak: KEY } })
  project.start(['up', '--stay', '--config', project.path('swarm.config.ts')])

  const faults = faultsOf({
    histories: {
      ann: [
        { kind: 'mail', messages: [mail, mail] },
        { kind: 'reply', parts: [bash('a', 'job-3'), bash('b', 'job-4')] },
        { kind: 'result', callId: 'a' },
      ],
    },
    accepted: [mail, { to: 'ann', text: 'mail-2' }],
    ran: ['job-1', 'job-1', 'job-2'],
    approved: ['job-1'],
    prompts: [[{ role: 'assistant', tool_calls: [{ id: 'b' }] }]],
  })

  expect(faults).toEqual([
    'lost: mail-2 to ann',
    'repeated: mail-1 to ann',
    'run twice: job-1',
    'not approved: job-2',
    'reported but not run: job-3',
    'unpaired: ann b',
    'A call has no result.',
  ])
  expect(filesWithKey(project)).toEqual([project.path('leak')])
  expect(processesOf(project).join()).toContain('up --stay')
})
