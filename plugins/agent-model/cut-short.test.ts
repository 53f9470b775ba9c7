import { json } from 'node:stream/consumers'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test, vi } from 'vitest'
import { serve } from '../../tests/support/model-server.js'

const says = (content, finish_reason = 'stop') => ({ delta: { content }, finish_reason })
const calls = (name, input, finish_reason = 'tool_calls') => ({
  delta: { tool_calls: [{ index: 0, id: crypto.randomUUID(), function: { name, arguments: input } }] },
  finish_reason,
})
const reads = () => calls('Read', '{"file_path":"a"}')

/** A lead on a chat-completions server, whose last reply repeats. */
async function leadWith(replies) {
  const sent = []
  const baseURL = await serve(async (request, response) => {
    sent.push((await json(request)).messages)
    const choice = replies.length > 1 ? replies.shift() : replies[0]
    response.end(`data: ${JSON.stringify({ choices: [choice], usage: { prompt_tokens: 7 } })}\n\n`)
  })
  const { fs } = memfs({ '/p/a': 'FILE A' })
  const config = () => ({ model: 'custom/any', plugins: [modelAgent({ providers: { custom: { baseURL } } })] })
  const run = (goal) => createTeam(config(), { fs, env: {}, fetch, cwd: '/p', home: '/h' }).run(goal)
  return { run, sent, roles: () => sent.at(-1).map(({ role }) => role) }
}

const CUT_SHORT = Object.entries({
  'is empty': says(''),
  'is only white space': says(' \n'),
  'is only reasoning': { delta: { reasoning_content: 'Hm.' }, finish_reason: 'stop' },
  'ends at the output limit': says('First I will', 'length'),
  'ends in UNEXPECTED_TOOL_CALL': says('Let me', 'UNEXPECTED_TOOL_CALL'),
  'holds a call in tags': says('<tool_call>[{"name": "Read", "arguments": {"file_path": "a"}]</tool_call>'),
  'holds a call as JSON': says('I will read it.\n```json\n{"name": "Read", "arguments": {"file_path": "a"}}\n```'),
  'ends in OTHER': says('Let me', 'OTHER'),
})

test.each(CUT_SHORT)('a job goes on, with roles that alternate, after a reply that %s', async (_, reply) => {
  const { run, roles } = await leadWith([reads(), reply, says('Whole.')])

  expect(await run('Go')).toMatchObject({ status: 'done', text: 'Whole.' })
  expect(roles()).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user'])
})

test.each([...CUT_SHORT, ['cuts off a call', calls('Write', '{"file_path":"b","content":"ha', 'length')]])(
  'a lead fails at the fourth reply in a row that %s, and a resume goes on',
  async (_, reply) => {
    const { run, sent, roles } = await leadWith([reply, reply, reply, reply, says('Whole.')])

    expect(await run('Go')).toMatchObject({ status: 'failed', reason: expect.stringContaining('cut short') })
    expect(sent).toHaveLength(4)
    expect(await run()).toMatchObject({ status: 'done', text: 'Whole.' })
    expect(roles().join()).not.toMatch(/user,user|tool,user|assistant,assistant|assistant$/)
  },
)

test('a whole call starts the count again', async () => {
  const empties = [says(''), says(''), says('')]
  const { run } = await leadWith([...empties, reads(), ...empties, says('Whole.')])

  expect(await run('Go')).toMatchObject({ status: 'done', text: 'Whole.' })
})

test('a call that was cut off before its arguments is not run', async () => {
  const { run, sent } = await leadWith([calls('TaskList', '', 'length'), says('Whole.')])

  await run('Go')

  expect(sent[1].at(-1).content).toContain('not a whole JSON object')
})

test("a local server's own word for a normal end is one", async () => {
  const { run } = await leadWith([says('Whole.', 'eos')])

  expect(await run('Go')).toMatchObject({ status: 'done', text: 'Whole.' })
})

const thenSilent =
  (...steps) =>
  () =>
    steps.shift() ?? say('')

test('silence after handing out work, at a report, and after answering the lead costs no further call', async () => {
  const team = await testTeam({
    scripts: {
      lead: thenSilent(call('SpawnTeammate', { name: 'ann', prompt: 'Look' })),
      ann: thenSilent(call('SendMessage', { to: 'team-lead', text: 'Found it' })),
    },
  })

  expect((await team.run('Go')).status).toBe('done')
  expect(team.model.told('lead')).toContain('Found it')
  expect(team.model.told('lead') + team.model.told('ann')).not.toContain('was empty')
})

test('a member that may be waiting is asked once, and may stay silent', async () => {
  const team = await testTeam({
    members: [{ name: 'ann' }],
    scripts: { lead: thenSilent(call('SendMessage', { to: 'user', text: 'On it' }), call('TaskList')) },
  })

  expect((await team.run('Go')).status).toBe('done')
  expect(team.model.requests('lead')).toHaveLength(4)
})

test('a teammate that never answers its first job fails, and the lead is told', async () => {
  const team = await testTeam({ members: [{ name: 'ann', prompt: 'Go' }], scripts: { ann: thenSilent() } })

  expect((await team.run()).status).toBe('failed')
  expect(team.model.told('lead')).toMatch(/ann has failed.*cut short/)
})

test('a turn whose history ends in a cut-off reply goes on, even if the note after it is lost', async () => {
  const take = { name: 'take', apply: (swarm) => void swarm.hooks.onStep.tap('take', () => takeNote(swarm)) }
  let steps = 0
  const takeNote = async (swarm) =>
    void (++steps === 2 && (await swarm.members.receive('team-lead', () => true, new AbortController().signal)))
  const team = await testTeam({ plugins: [take], scripts: { lead: [say(''), say('Whole.')] } })

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'Whole.' })
  expect(steps).toBe(3)
})

test("a lead's silence at a notice leaves its last words as the result", async () => {
  const team = await testTeam({
    scripts: {
      lead: thenSilent(call('SpawnTeammate', { name: 'ann', prompt: 'Look' }), say('Ann looks.')),
      ann: async () => {
        await vi.waitFor(() => expect(team.model.requests('lead')).toHaveLength(2))
        throw { statusCode: 401, message: 'Wrong key' }
      },
    },
  })

  expect((await team.run('Go')).text).toBe('Ann looks.')
  expect(team.model.requests('lead')).toHaveLength(3)
})

test.each([
  'The parser now takes `<tool_call>{"name": "Read", "arguments": {}}</tool_call>` too.',
  '{"name": "build", "arguments": ["--release"]}',
])('closing words may quote a call: %s', async (text) => {
  const { run } = await leadWith([says(text)])

  expect(await run('Go')).toMatchObject({ status: 'done', text })
})
