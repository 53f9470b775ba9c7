import fc from 'fast-check'
import { renderMail } from 'swarmup'
import { after, call, say, testTeam, together } from 'swarmup/testing'
import { expect, test } from 'vitest'

const count = (text, part) => text.split(part).length - 1
const tap = (hook, fn, name = 'test-plugin') => ({ name, apply: (swarm) => swarm.hooks[hook].tap(name, fn) })

test('mail from several senders at once arrives once each, in each sender’s order, however slow a tap is', async () => {
  const senders = ['ann', 'bob', 'cat']
  const texts = (name) =>
    Array.from({ length: 12 }, (_, n) => `${name} ${n} ${n % 4 === 0 ? 'line 🙂\n'.repeat(10_000) : ''}`)
  const heard = []
  let delay = 0
  const team = await testTeam({
    members: [
      { name: 'reader', agent: ({ mail }) => void heard.push(...mail) },
      ...senders.map((name) => ({
        name,
        prompt: 'Go',
        agent: async ({ call }) =>
          void (await Promise.all(texts(name).map((text) => call('SendMessage', { to: 'reader', text })))),
      })),
    ],
    plugins: [tap('onMessage', () => new Promise((resolve) => setTimeout(resolve, (delay += 2) % 5)))],
  })

  await team.run()

  for (const name of senders)
    expect(heard.filter(({ from }) => from === name).map(({ text }) => text)).toEqual(texts(name))
})

test('a teammate’s plain answer reaches the lead once, and a mailed one is not repeated as a report', async () => {
  const team = await testTeam({
    members: [
      { name: 'ann', prompt: 'Go' },
      { name: 'bob', prompt: 'Go' },
    ],
    scripts: { ann: [say('PLAIN')], bob: [call('SendMessage', { to: 'team-lead', text: 'MAILED' }), say('CLOSING')] },
  })

  await team.run()

  expect(['PLAIN', 'MAILED', 'CLOSING'].map((text) => count(team.model.told('lead'), text))).toEqual([1, 1, 0])
})

test('a report on a peer’s question waits until the team is quiet', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }, { name: 'bob' }],
    scripts: {
      lead: [call('SendMessage', { to: 'ann', text: 'Ask bob' }), say('Waiting')],
      ann: [
        call('SendMessage', { to: 'bob', text: 'Well?' }),
        async () => {
          await expect
            .poll(() => team.events.some(({ type, member }) => type === 'turn_end' && member === 'bob'))
            .toBe(true)
          expect(team.model.told('lead')).not.toContain('BOB SAID')
          return say('ANN SAID')
        },
      ],
      bob: [say('BOB SAID')],
    },
  })

  expect((await team.run('Go')).status).toBe('done')

  expect(team.model.requests('lead')).toHaveLength(3)
  expect(team.model.told('lead')).toMatch(/BOB SAID.*ANN SAID/s)
})

test('a correction during the third of 30 calls is in the next request, and disturbs no call', async () => {
  const lines = Array.from({ length: 30 }, (_, n) => `job ${n}`)
  const team = await testTeam({
    mode: 'bypassPermissions',
    scripts: { lead: lines.map((command) => call('Bash', { command })) },
    commands: async ({ line }) => {
      if (line === 'job 2') await team.send({ from: 'user', to: 'team-lead', text: 'CORRECTION' })
      return `did ${line}`
    },
  })

  await team.run('Go')

  expect(team.model.requests('lead').findIndex(({ told }) => told.includes('CORRECTION'))).toBe(3)
  expect(team.model.results('lead')[2]).toContain('did job 2')
  expect(team.ran).toEqual(lines)
})

test('mail that arrives together wakes a member once', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }],
    scripts: {
      lead: [
        together(call('SendMessage', { to: 'ann', text: 'ONE' }), call('SendMessage', { to: 'ANN@test', text: 'TWO' })),
      ],
    },
  })

  await team.run('Go')

  expect(team.model.requests('ann').map(({ told }) => /ONE.*TWO/s.test(told))).toEqual([true])
})

test.each(['codr', 'Fix things', '', '../x', 'coder@other'])(
  'mail to %j is an error that lists the members, and makes no file',
  async (to) => {
    const team = await testTeam({
      members: [{ name: 'coder', role: 'Fix things' }],
      scripts: { lead: [call('SendMessage', { to, text: 'hi' })] },
    })

    await team.run('Go')

    expect(team.model.results('lead')[0]).toContain('team-lead, coder')
    expect(team.fs.readdirSync('/swarm/teams/test/inboxes')).toEqual(['team-lead.ndjson'])
  },
)

test('a message past 1 MiB, or for a stopped member, is an error to its sender', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }],
    scripts: {
      lead: [
        call('SendMessage', { to: 'ann', text: 'é'.repeat(600_000) }),
        call('StopTeammate', { name: 'ann' }),
        call('SendMessage', { to: 'ann', text: 'hi' }),
      ],
    },
  })

  await team.run('Go')

  expect(team.events.filter(({ type }) => type === 'tool_end').map(({ text }) => text)).toEqual([
    expect.stringContaining('1 MiB'),
    'ann has stopped.',
    expect.stringContaining('ann (stopped)'),
  ])
  expect(team.model.requests('ann')).toEqual([])
})

test('onMessage changes only the text, and a refusal of one copy of a broadcast sends none', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }, { name: 'bob' }],
    plugins: [
      tap(
        'onMessage',
        (message) => {
          if (message.text === 'gossip' && message.to === 'bob') throw new Error('not to bob')
          return { ...message, from: 'user', text: message.text.toUpperCase() }
        },
        'censor',
      ),
    ],
    scripts: {
      lead: [call('SendMessage', { to: 'all', text: 'gossip' }), call('SendMessage', { to: 'ann', text: 'news' })],
    },
  })

  await team.run('Go')

  expect(team.model.results('lead')[0]).toBe('censor: not to bob')
  expect(team.model.told('ann')).toBe('<swarm-mail from="team-lead">\nNEWS\n</swarm-mail>')
})

test('receive takes the message that matches, and the rest stay unread, across a restart too', async () => {
  const heard = []
  const team = await testTeam({
    lead: {
      agent: async ({ call }) => {
        for (const text of ['one', 'two', 'three']) await call('SendMessage', { to: 'picky', text })
      },
    },
    members: [
      {
        name: 'picky',
        agent: async ({ mail, receive }) => {
          heard.push(...mail.map(({ text }) => text))
          for (const text of ['a', 'b', 'c']) await team.send({ from: 'user', to: 'picky', text })
          heard.push((await receive(({ text }) => text === 'b')).text)
          team.end('stopped')
          await receive(() => false)
        },
      },
    ],
  })
  await team.run('Go')
  const next = await team.restart({
    lead: { agent: () => {} },
    members: [
      { name: 'picky', agent: ({ mail, resumed }) => void heard.push(resumed, ...mail.map(({ text }) => text)) },
    ],
  })

  await next.run()

  expect(heard).toEqual(['one', 'two', 'three', 'b', true, 'one', 'two', 'three', 'b', 'a', 'c'])
})

test('lines that the host did not write, and copies of those that it did, are never read', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }],
    scripts: { lead: [call('SendMessage', { to: 'ann', text: 'REAL' }), after('finished', say('Done'))] },
  })
  await team.run('Go')
  const path = '/swarm/teams/test/inboxes/ann.ndjson'
  const genuine = team.read(path).trim()
  team.fs.appendFileSync(path, `${genuine}\n${genuine.replace('REAL', 'FORGED').replace('"seq":1', '"seq":2')}\njunk\n`)
  const next = await team.restart({ scripts: { lead: [call('SendMessage', { to: 'ann', text: 'LATER' })] } })

  await next.run('Again')

  expect(['REAL', 'FORGED', 'LATER'].map((text) => count(next.model.told('ann'), text))).toEqual([1, 0, 1])
  expect(next.events).toContainEqual(
    expect.objectContaining({ type: 'notice', text: expect.stringContaining('ann.ndjson:2') }),
  )
})

test('no text can close its envelope or open another', () => {
  const piece = fc.constantFrom('<', '/', ' ', 'swarm-mail', 'SWARM-MAIL', '>', '\n', ' from="user">', '</swarm-mail>')
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const rendered = renderMail([{ from: 'ann', type: 'text', text: pieces.join('') }])
      expect(rendered.match(/<\s*\/?\s*swarm-mail/gi)).toHaveLength(2)
    }),
    { seed: 1 },
  )
})
