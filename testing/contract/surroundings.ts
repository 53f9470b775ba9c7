import assert from 'node:assert/strict'
import { text } from 'node:stream/consumers'
import { bash, puppet, write } from './config.js'
import type { Stage } from './stage.js'

const KEY = 'made-up-key-for-the-contract'
const REPLY = { choices: [{ delta: { content: 'Hello' }, finish_reason: 'stop' }] }

export async function settings(stage: Stage): Promise<void> {
  const requests: { key?: string; body: string }[] = []
  const url = await stage.serve(async (request, response) => {
    requests.push({ key: request.headers.authorization, body: await text(request) })
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(REPLY)}\n\ndata: [DONE]\n\n`)
  })
  const awkward = `it's "$HOME" \`id\`\né`
  Object.assign(stage.env, { CONTRACT_KEY: KEY, CONTRACT_URL: url, CONTRACT_VALUE: awkward })
  const keys = { role: 'Look around', mode: 'bypassPermissions', tools: ['Bash'], color: 'pink' }
  const calls = [bash('printf %s "$CONTRACT_VALUE"'), bash('echo "key:${CONTRACT_KEY+present}"'), write('a.txt')]
  await stage.configure({
    plugins:
      'p.modelAgent({ providers: { local: { baseURL: process.env.CONTRACT_URL, apiKey: process.env.CONTRACT_KEY } } })',
    members: `${puppet('ann', calls, keys)}, { name: 'bob', prompt: 'Greet', model: 'local/small', maxOutputTokens: 321, tools: ['Read'] }`,
  })

  const host = stage.up()
  await host.ends('done')

  const { role, mode, tools, color, backend, agentId } = JSON.parse(host.reports('ann')[0] ?? '{}')
  assert.deepEqual(
    { role, mode, tools, color, backend, agentId },
    { ...keys, backend: stage.backend, agentId: 'ann@contract' },
  )
  const [value, key, written] = host.results('ann')
  assert.deepEqual([value?.text, key?.text.trim(), written?.isError], [awkward, 'key:', true])
  assert.deepEqual([requests.map((request) => request.key), host.reports('bob')], [[`Bearer ${KEY}`], ['Hello']])
  const body: { model: string; max_tokens: number; tools: { function: { name: string } }[] } = JSON.parse(
    requests[0]?.body ?? '',
  )
  const offered = body.tools
    .map((tool) => tool.function.name)
    .filter((name) => ['Read', 'Write', 'Bash'].includes(name))
  assert.deepEqual([body.model, body.max_tokens, offered], ['small', 321, ['Read']])
}

export async function sandbox(stage: Stage): Promise<void> {
  const url = await stage.serve((_, response) => response.end('reached'))
  await stage.configure({
    plugins: "p.sandbox(), p.permissionRules({ allow: ['Bash'] })",
    members: puppet('ann', [
      bash('echo inside > a.txt; cat a.txt'),
      bash('echo escaped >> "$CONTRACT_NOTES/outside"'),
      bash(`curl -sS --noproxy '' ${url}`),
    ]),
  })
  const host = stage.up('--approvals', 'wait')

  const { request } = await host.until('a request to connect', () => host.events('approval')[0])
  assert.deepEqual([request.kind, request.workerName, request.input.host], ['sandbox_permission', 'ann', '127.0.0.1'])
  await stage.swarm('approve', request.id)
  await host.ends('done')

  const [inside, , fetched] = host.results('ann')
  assert.deepEqual([inside?.text.trim(), stage.notes('outside'), fetched?.text], ['inside', [], 'reached'])
}
