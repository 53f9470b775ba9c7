import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { BIN, median, scratchProject } from './scratch.mjs'

const [MEMBERS, NODES, WARM_UP, ROUNDS] = [200, 4, 200, 1000]

// Each message holds the time of its sending, on a clock that all processes share.
const config = (port) => `import { budget, natsBackend } from 'swarmup/plugins'
const times = []
async function pass({ mail: [{ from, text }], call }) {
  if (text === 'Hello') return
  if (from !== 'user') times.push(Number(process.hrtime.bigint() - BigInt(text)) / 1e6)
  if (times.length === ${WARM_UP + ROUNDS}) return void (await call('SendMessage', { to: 'user', text: JSON.stringify(times) }))
  await new Promise((done) => setTimeout(done, 2))
  await call('SendMessage', { to: from === 'user' ? text : from, text: String(process.hrtime.bigint()) })
}
export default {
  name: 'bench',
  backend: 'nats',
  lead: { agent: () => {} },
  members: Array.from({ length: ${MEMBERS} }, (_, n) => ({ name: 'm' + n, agent: pass })),
  plugins: [natsBackend({ servers: '127.0.0.1:${port}' }), budget({ maxExchanges: 1e6 })],
}`

async function until(lines, matches) {
  for (let line = await lines.next(); !line.done; line = await lines.next()) if (matches(line.value)) return line.value
  throw new Error('A process ended early.')
}
const linesOf = (stream) => createInterface(stream)[Symbol.asyncIterator]()

export default async function measure() {
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const project = scratchProject({ 'swarm.config.ts': config(port) })
  const { top, dir, env } = project
  env.SWARM_CLUSTER_KEY = 'made-up-cluster-key-0123456789abcdef'
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: dir, env })
  for (const line of ['init -qb main', 'add -A', 'commit -qm Start']) git(...line.split(' '))
  const broker = spawn('nats-server', ['-js', '-a', '127.0.0.1', '-p', `${port}`, '-sd', join(top, 'nats')])
  await until(linesOf(broker.stderr), (line) => line.includes('Server is ready'))
  const nodes = Array.from({ length: NODES }, (_, n) => {
    git('clone', '-q', '.', `../n${n}`)
    return spawn(process.execPath, [BIN, 'node', '--name', `${n}`, '--capacity', '70'], {
      cwd: join(top, `n${n}`),
      env,
    })
  })
  await Promise.all(nodes.map(({ stdout }) => once(stdout, 'data')))
  const host = project.start('up', '--json', '--stay')
  const events = linesOf(host.stdout)
  const next = async (matches) => JSON.parse(await until(events, (line) => matches(JSON.parse(line))))

  try {
    await next(({ type }) => type === 'quiet')
    const [, first, ...others] = JSON.parse(project.swarm('status', '--json').stdout).members
    project.swarm('send', first.name, others.find(({ node }) => node !== first.node).name)
    const { message } = await next((event) => event.message?.to === 'user')
    const times = JSON.parse(message.text)
      .slice(WARM_UP)
      .toSorted((a, b) => a - b)

    const lost = new Set([first, ...others].filter(({ node }) => node === first.node).map(({ name }) => name))
    const count = lost.size
    const killedAt = performance.now()
    nodes[first.node].kill('SIGKILL')
    project.swarm('send', 'all', 'Hello')
    await next(({ type, member }) => type === 'step_start' && lost.delete(member) && lost.size === 0)
    return [
      [`Mail between nodes, ${MEMBERS} members on ${NODES}, median`, median(times), 'ms'],
      ['The same, p99', times[Math.floor(ROUNDS * 0.99)], 'ms', 20],
      [`A killed node's ${count} members work again`, (performance.now() - killedAt) / 1000, 's', 15],
    ]
  } finally {
    for (const child of [host, ...nodes, broker]) child.kill('SIGKILL')
    await once(host, 'exit')
  }
}
