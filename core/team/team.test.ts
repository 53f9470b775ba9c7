import { currentMember } from 'swarmup/plugins'
import { after, call, say, testTeam } from 'swarmup/testing'
import { expect, test, vi, onTestFinished } from 'vitest'

const tap = (hook, fn, name = 'test-plugin') => ({ name, apply: (swarm) => swarm.hooks[hook].tap(name, fn) })
const never = () => new Promise(() => {})
const stateOf = (team, name) => team.members.list().find((member) => member.name === name)?.state
const fakeTimers = () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
}

test('members that are functions talk, each in its own context, and hooks run in none', async () => {
  const seen = []
  const team = await testTeam({
    lead: {
      agent: async ({ mail, call }) =>
        mail[0].from === 'user'
          ? (await call('SendMessage', { to: 'echo', text: 'hi' })).text
          : `${currentMember().name} heard ${mail[0].text}`,
    },
    members: [{ name: 'echo', agent: async ({ mail }) => `${mail[0].text} from ${currentMember().agentId}` }],
    plugins: [tap('onMessage', () => void seen.push(currentMember()))],
  })

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'team-lead heard hi from echo@test' })
  expect(seen).toEqual([undefined, undefined])
})

test('idle teammates call no model, and a team that stays leaves no timer running', async () => {
  fakeTimers()
  const names = [...'abcdefgh']
  const team = await testTeam({ members: names.map((name) => ({ name })) })
  const run = team.run('Go', { stay: true })
  await vi.waitFor(() => expect(team.events.at(-1).type).toBe('quiet'))
  const before = team.events.length

  await vi.advanceTimersByTimeAsync(60_000)

  expect(names.flatMap((name) => team.model.requests(name))).toEqual([])
  expect(team.events).toHaveLength(before)
  expect(vi.getTimerCount()).toBe(1)
  team.end('stopped')
  expect((await run).status).toBe('stopped')
})

test('the run waits for a teammate that takes 20 s, and the lead hears', async () => {
  fakeTimers()
  const team = await testTeam({
    members: [{ name: 'slow' }],
    scripts: {
      lead: [call('SendMessage', { to: 'slow', text: 'Go' }), after('AT LAST', say('Heard.'))],
      slow: [() => new Promise((resolve) => setTimeout(resolve, 20_000, say('AT LAST')))],
    },
  })
  const run = team.run('Go')
  await vi.waitFor(() => expect(team.model.requests('slow')).toHaveLength(1))

  await vi.advanceTimersByTimeAsync(20_000)

  expect(await run).toMatchObject({
    status: 'done',
    text: 'Heard.',
    usage: { steps: 4, inputTokens: 400, outputTokens: 40 },
  })
})

test('an interrupt ends one member’s turn and its command, and leaves the others running', async () => {
  const signals = {}
  const team = await testTeam({
    mode: 'bypassPermissions',
    members: ['ann', 'bob'].map((name) => ({ name, prompt: 'Go' })),
    scripts: { ann: [call('Bash', { command: 'ann' })], bob: [call('Bash', { command: 'bob' })] },
    commands: ({ line, signal }) => {
      signals[line] = signal
      return never()
    },
  })
  const run = team.run()
  await expect.poll(() => team.ran.length).toBe(2)

  await team.members.interrupt('ann')

  expect([signals.ann.aborted, signals.bob.aborted]).toEqual([true, false])
  expect([stateOf(team, 'ann'), stateOf(team, 'bob')]).toEqual(['idle', 'working'])
  await team.send({ from: 'user', to: 'ann', text: 'Again' })
  await team.members.interrupt('bob')
  expect((await run).status).toBe('done')
  expect(team.model.results('ann')).toEqual([expect.stringContaining('outcome is unknown')])
})

test('a stop lets the running call finish, starts no other, and kills one that outlasts 5 s', async () => {
  fakeTimers()
  const team = await testTeam({
    mode: 'bypassPermissions',
    members: ['quick', 'stuck'].map((name) => ({ name, prompt: 'Go' })),
    scripts: {
      quick: [call('Bash', { command: 'quick' }), call('Bash', { command: 'next' })],
      stuck: [call('Bash', { command: 'stuck' })],
    },
    commands: { quick: () => new Promise((resolve) => setTimeout(resolve, 3000, 'FINISHED')), stuck: never },
  })
  const run = team.run()
  await vi.waitFor(() => expect(team.ran).toHaveLength(2))

  const stops = Promise.all(['quick', 'stuck'].map((name) => team.members.stop(name, { by: 'user' })))
  await vi.advanceTimersByTimeAsync(5000)
  await stops

  await run
  expect(team.ran).toEqual(['quick', 'stuck'])
  expect(team.members.history('quick').entries.at(-1).text).toContain('FINISHED')
  expect(team.members.history('stuck').entries.at(-1).text).toContain('outcome is unknown')
  expect(team.model.told('lead')).toContain('stuck has stopped. Stopped by user.')
})

test('a teammate may leave, unless a plugin objects', async () => {
  const team = await testTeam({
    members: ['ann', 'bob'].map((name) => ({ name, prompt: 'Go' })),
    plugins: [
      tap('onLeave', ({ name }) => {
        if (name === 'bob') throw new Error('You own task 1.')
      }),
    ],
    scripts: { ann: [call('RequestShutdown', { reason: 'all done' })], bob: [call('RequestShutdown')] },
  })

  await team.run()

  expect(team.model.told('lead')).toContain('ann has stopped. It asked to leave: all done')
  expect(team.model.results('bob')).toEqual(['test-plugin: You own task 1.'])
})

test('a respawned teammate keeps its history and its mode, and a running one can not be spawned twice', async () => {
  const team = await testTeam({
    mode: 'acceptEdits',
    members: [{ name: 'ann', mode: 'readOnly', prompt: 'FIRST' }],
    scripts: {
      lead: [
        after('finished', call('SpawnTeammate', { name: 'Ann', prompt: 'x' })),
        call('StopTeammate', { name: 'ann' }),
        call('SpawnTeammate', { name: 'ann', prompt: 'SECOND' }),
      ],
    },
  })

  const { members } = await team.run()

  expect(team.model.results('lead')[0]).toContain('ann is already a member')
  expect(team.model.told('ann')).toMatch(/FIRST.*SECOND/s)
  expect(members[1].mode).toBe('readOnly')
})

test('a member that owes something is reminded once, and then the run is stalled', async () => {
  const owed = { member: 'ann', what: 'task 1', reminder: 'REMINDER', waiting: ['bob'] }
  const team = await testTeam({
    members: [{ name: 'ann' }, { name: 'bob' }],
    plugins: [tap('onQuiet', (quiet) => ({ owed: [...quiet.owed, owed] }))],
  })

  expect(await team.run('Go')).toMatchObject({ status: 'stalled', reason: 'ann owes task 1, which bob waits for.' })
  expect(team.model.requests('ann')).toHaveLength(1)
})

test('a refused step ends the turn without a model call, and the run does not pass for done', async () => {
  const team = await testTeam({
    plugins: [
      tap(
        'onStep',
        () => {
          throw new Error('not at night')
        },
        'curfew',
      ),
    ],
  })

  expect(await team.run('Go')).toMatchObject({
    status: 'stalled',
    reason: 'team-lead was held back by curfew: not at night',
  })
  expect(team.model.requests('lead')).toEqual([])
})

test('a member whose agent throws fails, and the lead is told why', async () => {
  const team = await testTeam({
    members: [
      {
        name: 'ann',
        prompt: 'Go',
        agent: () => {
          throw new Error('out of cheese')
        },
      },
    ],
  })

  expect(await team.run()).toMatchObject({ status: 'failed', reason: 'ann failed: out of cheese' })
  expect(team.model.told('lead')).toContain('out of cheese')
})

test('history is read from disk, 50 entries at a time', async () => {
  const team = await testTeam({
    files: { a: 'x'.repeat(9000) },
    scripts: { lead: Array.from({ length: 60 }, (_, n) => call('Read', { file_path: 'a', limit: n + 1 })) },
  })
  await team.run('FIRST')

  const pages = [team.members.history('team-lead')]
  while (pages[0].before) pages.unshift(team.members.history('team-lead', { before: pages[0].before }))

  expect(pages.map(({ entries }) => entries.length)).toEqual([22, 50, 50])
  expect(pages[0].entries[0].messages[0].text).toBe('FIRST')
  expect(team.members.history('team-lead', { after: pages[1].after }).entries).toEqual(pages[2].entries)
})

test('clean-ups run in reverse, all of them, also when the start fails', async () => {
  const closed = []
  const team = await testTeam({
    plugins: [
      tap('onStart', ({ onClose }) => {
        onClose(() => closed.push(1))
        onClose(() => {
          throw new Error('stuck')
        })
        onClose(() => closed.push(3))
      }),
      tap(
        'onStart',
        () => {
          throw new Error('port taken')
        },
        'server',
      ),
    ],
  })

  await expect(team.run('Go')).rejects.toThrow('server: port taken')
  expect(closed).toEqual([3, 1])
})

test('a watcher that throws is named once, and disturbs nothing', async () => {
  const team = await testTeam({
    plugins: [
      tap(
        'onEvent',
        async () => {
          throw new Error('oops')
        },
        'watcher',
      ),
    ],
  })

  expect((await team.run('Go')).status).toBe('done')
  expect(team.events.filter(({ type }) => type === 'notice').map(({ text }) => text)).toEqual([
    'watcher: Its onEvent tap failed: oops',
  ])
})
