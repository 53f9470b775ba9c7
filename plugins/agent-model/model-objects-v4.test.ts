import { json } from 'node:stream/consumers'
import { createAnthropic } from 'anthropic-v4'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { expect, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

const begun = (content_block, delta) => [
  { type: 'message_start', message: { id: 'm', model: 'm', usage: { input_tokens: 50 } } },
  { type: 'ping' },
  { type: 'content_block_start', index: 0, content_block },
  { type: 'content_block_delta', index: 0, delta },
  { type: 'content_block_stop', index: 0 },
]
const ended = (stop_reason) => [
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5 } },
  { type: 'message_stop' },
]
const saying = (text) => begun({ type: 'text', text: '' }, { type: 'text_delta', text })

test('a v4 model calls a tool, sees an image, gets cache points, and is asked again when its reply breaks off', async () => {
  const read = { type: 'tool_use', id: 'a', name: 'Read', input: {} }
  const replies = [
    [...begun(read, { type: 'input_json_delta', partial_json: '{"file_path":"a.png"}' }), ...ended('tool_use')],
    saying('HALF'),
    [...saying('A dot.'), ...ended('end_turn')],
  ]
  const bodies = []
  const baseURL = await serve(async (request, response) => {
    bodies.push(await json(request))
    response.end(
      replies
        .shift()
        .map((event) => `data: ${JSON.stringify(event)}\n\n`)
        .join(''),
    )
  })
  const model = createAnthropic({ baseURL, apiKey: 'made-up-key-0001' })('claude-sonnet-5-5')
  const { fs } = memfs({ '/p/a.png': Buffer.from(PNG, 'base64') })

  const result = await createTeam({ model }, { fs, env: {}, cwd: '/p', home: '/h' }).run('Go')

  expect(model.specificationVersion).toBe('v4')
  expect(result).toMatchObject({ status: 'done', text: 'A dot.', usage: { inputTokens: 100, outputTokens: 10 } })
  expect(bodies[2].messages.at(-1).content.at(-1)).toMatchObject({
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: PNG },
    cache_control: { type: 'ephemeral' },
  })
  expect(JSON.stringify(bodies[2])).not.toContain('HALF')
})
