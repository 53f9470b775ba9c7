// A scripted agent on the official SDK, for faults that real ones can't be made to show. Its argument names its part.
import { writeFileSync } from 'node:fs'
import { Readable, Writable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

const [part, ...rest] = process.argv.slice(2)
const sessionId = 'only'
const never = () => new Promise(() => setInterval(() => {}, 1000))
const options = ['allow_always', 'allow_once', 'reject_always', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}))
let server

const update = (change) => client.notify('session/update', { sessionId, update: change })
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
async function ask(toolCall, offered = options) {
  const { outcome } = await client.request('session/request_permission', {
    sessionId,
    toolCall: { toolCallId: crypto.randomUUID(), ...toolCall },
    options: offered,
  })
  return outcome.optionId
}
async function use(name, input) {
  const mcp = new Client({ name: 'guest', version: '1' })
  await mcp.connect(
    new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: { Authorization: server.headers[0].value } },
    }),
  )
  return (await mcp.callTool({ name, arguments: input })).content[0].text
}

let prompts = 0
const modesSet = []
const PARTS = {
  hangs: never,
  dies: () => {
    console.error('Out of cheese')
    process.exit(3)
  },
  async asks() {
    if (prompts > 1) return
    const answers = []
    for (const call of JSON.parse(rest[0])) answers.push(await ask(call))
    await say(answers.join(' '))
  },
  async insists(text) {
    if (prompts > 1) return say(`Heard: ${text}`)
    const offered = options.filter(({ kind }) => kind !== 'allow_once')
    await say(await ask({ kind: 'execute', rawInput: { command: 'ls' } }, offered))
    return 'cancelled'
  },
  quits: () => 'cancelled',
  async drifts() {
    const option = (category, currentValue) => ({
      id: category,
      name: category,
      type: 'select',
      category,
      currentValue,
      options: [],
    })
    for (const configOptions of [[option('model', 'big')], [option('mode', 'ask')], [option('mode', 'yolo')]])
      await update({ sessionUpdate: 'config_option_update', configOptions })
    // Its answer comes after whatever the updates caused.
    await ask({ kind: 'switch_mode' })
    await say(`Modes set: ${modesSet.join(' ')}.`)
  },
  proxies: () => say(`Bypass: ${process.env.NO_PROXY} ${process.env.no_proxy}.`),
  async timed() {
    const times = []
    for (let n = 0; n < 500; n++) {
      const start = performance.now()
      if ((await ask({ kind: 'execute', rawInput: { command: `ls file-${n}` } })) !== 'allow_once') process.exit(1)
      times.push(performance.now() - start)
    }
    writeFileSync('times.json', JSON.stringify(times))
  },
  plans: async (text) => say(prompts === 1 ? await use('SubmitPlan', { plan: 'Do it' }) : `Heard: ${text}`),
  async writes() {
    writeFileSync('made.txt', String(process.env.TEST_KEY))
    writeFileSync(rest[0], JSON.stringify(server))
    await update({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 0.25 * prompts, currency: 'USD' } })
    await say(await use('Bash', { command: 'true' }))
  },
}

if (part === 'junk') {
  console.log('Usage: guest [options]')
  await never()
}
const { client } = acp
  .agent({ name: 'guest' })
  .onRequest('initialize', () => ({
    protocolVersion: part === 'future' ? 2 : 1,
    agentCapabilities: { mcpCapabilities: { http: true } },
  }))
  .onRequest('session/new', ({ params }) => {
    if (part === 'stranger') throw acp.RequestError.authRequired()
    server = params.mcpServers[0]
    return { sessionId }
  })
  .onRequest('session/set_mode', ({ params }) => {
    modesSet.push(params.modeId)
    return {}
  })
  .onRequest('session/prompt', async ({ params }) => {
    prompts++
    return { stopReason: (await PARTS[part](params.prompt[0].text)) ?? 'end_turn' }
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
