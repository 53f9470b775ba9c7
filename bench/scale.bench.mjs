import assert from 'node:assert/strict'
import { join } from 'node:path'
import { fileText } from './fake-model.mjs'
import { BIN, median, scratchProject } from './scratch.mjs'

const IMPORTS = `import { budget } from 'swarmup/plugins'
import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const size = Number(process.env.SIZE)
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))
const report = (value) => console.error(JSON.stringify(value))
const onEvent = (tap) => ({ name: 'meter', apply: (swarm) => swarm.hooks.onEvent.tap('meter', (event) => tap(event, swarm)) })
`

/** Runs a config, and gives what it reported last. */
function reportOf(source, size, flags = []) {
  const project = scratchProject({ 'swarm.config.ts': IMPORTS + source })
  for (let n = 0; n < 5; n++) project.write(`files/${n}`, fileText(n))
  const { stderr, peakMb } = project.node([...flags, BIN, 'up'], { SIZE: String(size) })
  project.remove()
  return { ...JSON.parse(stderr.trim().split('\n').at(-1)), peakMb }
}

const timed = (members) => `let start
const must = async (result) => { if ((await result).isError) throw new Error((await result).text) }
const worker = (work) => ({ name: 'worker', prompt: 'Go', agent: async ({ call, mail }) => {
  if (mail[0].text === 'Go') for (let n = 1; n <= size; n++) await work((tool, input) => must(call(tool, input)), n) } })
export default { model: fakeModel(5), members: ${members}, plugins: [budget({ maxExchanges: 1e9 }), onEvent(({ type }) => {
  if (type === 'started') start = performance.now()
  if (type === 'result') report({ ms: performance.now() - start }) })] }`

const TENFOLD = {
  members: [99, "times(size, (n) => ({ name: 'm' + n, prompt: 'Read' }))"],
  messages: [
    2000,
    "[worker((call, n) => call('SendMessage', { to: 'reader', text: 'Number ' + n })), { name: 'reader', agent() {} }]",
  ],
  tasks: [
    500,
    `[worker(async (call, n) => { await call('TaskCreate', { subject: 'Task ' + n }); await call('TaskClaim', {});
      await call('TaskUpdate', { id: String(n), status: 'completed' }) })]`,
  ],
  'audit entries': [2000, "[worker((call, n) => call('Read', { file_path: 'files/' + (n % 5) }))]"],
}

const IDLE = `export default { model: fakeModel(0), members: times(999, (n) => ({ name: 'm' + n })), plugins: [{ name: 'idle', apply(swarm) {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
  swarm.hooks.onQuiet.tap('idle', async () => {
    // V8 collects the garbage of the start some seconds after it.
    await sleep(30_000)
    const before = process.cpuUsage()
    await sleep(10_000)
    const { user, system } = process.cpuUsage(before)
    report({ cpu: (user + system) / 1e5 })
  }) } }] }`

// Each round, ten members get ten messages and take a turn. Each fifth round, one is stopped and started again.
const GROWTH = `let round = 0, turns = 0
const heaps = []
export default { model: fakeModel(0), members: times(10, (n) => ({ name: 'm' + n })), plugins: [
  onEvent(({ type }) => { if (type === 'turn_end') turns++; if (type === 'result') report({ heaps, turns }) }),
  { name: 'driver', apply: (swarm) => swarm.hooks.onQuiet.tap('driver', async () => {
    if (round % 250 === 0) { gc(); heaps.push(process.memoryUsage().heapUsed / 2 ** 20) }
    if (++round > 500) return
    if (round % 5 === 0) { await swarm.members.stop('m0'); await swarm.members.spawn({ name: 'm0' }) }
    await Promise.all(times(100, (n) => swarm.send({ from: 'user', to: 'm' + (n % 10), text: ('Message ' + round + ' ').repeat(20) })))
  }) }] }`

function firstRequest() {
  const project = scratchProject({
    'swarm.config.ts': `import { modelAgent } from 'swarmup/plugins'
globalThis.fetch = () => process.exit(0)
export default { model: 'anthropic/claude-sonnet-5-5', plugins: [modelAgent({ providers: { anthropic: { apiKey: 'made-up', baseURL: 'http://127.0.0.1:9' } } })] }`,
  })
  return project.timesBareNode([BIN, 'up', '--fresh', 'Go'])
}

export default function measure() {
  const tenfold = Object.entries(TENFOLD).map(([what, [size, members]]) => {
    const ms = (count) => median([1, 2, 3].map(() => reportOf(timed(members), count).ms))
    return [`Time for ${size * 10} ${what}, over ${size}`, ms(size * 10) / ms(size), 'x', 12]
  })
  const idle = reportOf(IDLE)
  const { heaps, turns } = reportOf(GROWTH, 0, ['--max-old-space-size=256', '--expose-gc'])
  assert.ok(turns >= 5000)
  return [
    ...tenfold,
    ['1,000 idle members, CPU', idle.cpu, '%', 0.5],
    ['1,000 idle members, peak memory', idle.peakMb, 'MB', 150],
    ['Heap after 5,000 turns, 50,000 messages and 100 restarts', heaps[2], 'MB', 256],
    ['Its growth in the second half', heaps[2] - heaps[1], 'MB', 2],
    ['`swarm up` to its first request to Anthropic, over `node -e 0`', firstRequest(), 'x', 10],
  ]
}
