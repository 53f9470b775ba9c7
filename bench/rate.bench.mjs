import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, scratchProject } from './scratch.mjs'

const MEMBERS = 50
const SECONDS = 30
// 600 requests a minute, enforced by the second. Unlimited, the team would make four times as many.
const PER_SECOND = 10
const BURST = 10
const latencyMs = () => 500 + Math.random() * 1500

/** Anthropic's Messages API behind a token bucket. For `SECONDS` from the first request, each reply asks for a file. */
function limitedServer() {
  const tally = { served: new Map(), refused: 0 }
  let [tokens, filledAt, start] = [BURST, 0, 0]
  const server = createServer(async (request, response) => {
    const { system, messages } = await json(request)
    const now = performance.now() / 1000
    start ||= now
    tokens = Math.min(BURST, tokens + (now - filledAt) * PER_SECOND)
    filledAt = now
    const isOver = now - start > SECONDS
    if (!isOver && tokens < 1) {
      tally.refused++
      await sleep(50)
      response.writeHead(429, { 'retry-after': Math.ceil((1 - tokens) / PER_SECOND) })
      return response.end(JSON.stringify({ type: 'error', error: { type: 'rate_limit_error', message: 'Slow down' } }))
    }
    if (isOver) return reply(response, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done.' }, 'end_turn')
    tokens--
    const [, name] = /^You are (\S+)/.exec(system[0].text)
    tally.served.set(name, [...(tally.served.get(name) ?? []), now - start])
    await sleep(latencyMs())
    const call = { type: 'tool_use', id: `c${messages.length}`, name: 'Read', input: {} }
    const input = JSON.stringify({ file_path: `files/${messages.length}` })
    reply(response, call, { type: 'input_json_delta', partial_json: input }, 'tool_use')
  })
  return { server, tally }
}

function reply(response, content_block, delta, stop_reason) {
  const events = [
    { type: 'message_start', message: { usage: { input_tokens: 100 } } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
}

export default async function measure() {
  const { server, tally } = limitedServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const members = Array.from({ length: MEMBERS }, (_, n) => ({ name: `m${n}`, prompt: 'Read' }))
  const config = { name: 'bench', model: 'anthropic/claude-sonnet-5-5', members }
  const project = scratchProject({ 'swarm.config.ts': `export default ${JSON.stringify(config)}` })
  for (let n = 0; n < 200; n++) project.write(`files/${n}`, `file ${n}`)
  project.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`
  project.env.ANTHROPIC_API_KEY = 'made-up-key-0001'

  const host = project.start('up')
  host.stdout.resume()
  assert.equal((await once(host, 'exit'))[0], 0)
  server.close()

  const times = members.map(({ name }) => tally.served.get(name) ?? [])
  const counts = times.map(({ length }) => length)
  const gaps = times.flatMap((own) => [...own, SECONDS].map((time, n) => time - (own[n - 1] ?? 0)))
  const served = times.flat().length
  const fairGap = MEMBERS / PER_SECOND
  return [
    [`Unused share of a rate limit, ${MEMBERS} members`, 100 * (1 - served / (BURST + PER_SECOND * SECONDS)), '%', 10],
    ['Calls of the median member, over those of the least served', median(counts) / Math.min(...counts), 'x', 2],
    [`Longest time between a member's calls (${fairGap} s in strict turns)`, Math.max(...gaps), 's', 3 * fairGap],
    ['Refused requests for each one served', tally.refused / served, 'x'],
  ]
}
