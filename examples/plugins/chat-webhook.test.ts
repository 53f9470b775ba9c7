import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { call, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { chatWebhook } from './chat-webhook.js'
import { twoPeople } from './two-people.js'

async function startBot(answers, failures = 0) {
  const token = crypto.randomUUID()
  const posts = []
  const bot = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end()
    if (failures-- > 0) return void response.writeHead(503).end()
    if (request.method === 'PUT') posts.push(await json(request))
    response.end(JSON.stringify(answers))
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void bot.close())
  await once(bot, 'listening')
  return { posts, plugin: chatWebhook({ url: `http://127.0.0.1:${bot.address().port}`, token, pollMs: 5 }) }
}

async function runWithBot(answers, failures = 0) {
  const { posts, plugin } = await startBot(answers, failures)
  const team = await testTeam({
    plugins: [plugin],
    scripts: { lead: [call('Write', { file_path: 'notes.md', content: 'x' })] },
  })
  await team.run('Go', { approvals: 'wait' })
  return { team, posts, warnings: team.events.filter(({ type }) => type === 'notice') }
}

test('a click approves the call, and the message is updated', async () => {
  const { team, posts } = await runWithBot([{ approved: true, by: 'ann' }])

  expect(team.read('notes.md')).toBe('x')
  expect(posts).toMatchObject([
    { status: 'pending', text: expect.stringContaining('notes.md') },
    { status: 'approved' },
  ])
})

test('an outage or a malformed answer approves nothing', async () => {
  const answers = [
    { approved: 'yes', by: 'ann' },
    { approved: false, by: 'bo', reason: 'Not today.' },
  ]
  const { team, warnings } = await runWithBot(answers, 3)

  expect(team.read('notes.md')).toBeUndefined()
  expect(team.model.told('lead')).toContain('Not today.')
  expect(warnings).toHaveLength(2)
})

test('one person does not pass as two, by a chat address and then an OS name', async () => {
  const clicks = [{ approved: true, by: 'ann@example.com' }]
  const { posts, plugin } = await startBot(clicks)
  let fromTerminal
  const terminal = { name: 'terminal', apply: ({ approvals }) => void (fromTerminal = approvals.answer) }
  const file_path = 'migrations/2.sql'
  const scripts = { lead: [call('Write', { file_path, content: 'x' })] }
  const team = await testTeam({ plugins: [plugin, twoPeople(), terminal], scripts })
  const run = team.run('Go', { approvals: 'wait' })
  await expect.poll(() => posts.at(-1)?.text, { timeout: 20_000 }).toContain('Approved by ann@example.com')
  const [{ id }] = team.approvals.pending()

  await expect(fromTerminal(id, { approved: true, by: 'ann' })).rejects.toThrow('only through chat-webhook')
  await expect(fromTerminal(id, { approved: true, by: 'ann', via: 'chat-webhook' })).rejects.toThrow('only through')
  expect(team.read(file_path)).toBeUndefined()

  clicks.push({ approved: true, by: 'bo@example.com' })
  await run
  expect(team.read(file_path)).toBe('x')
})
