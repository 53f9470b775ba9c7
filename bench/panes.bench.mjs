import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, scratchProject } from './scratch.mjs'

const [WARM_UP, ROUNDS, IDLE_SECONDS] = [200, 1000, 5]

// Each message holds the time of its sending, on a clock that all processes share. The pause lets both panes go idle.
const CONFIG = `import { budget } from 'swarmup/plugins'
const times = []
const pass = (to) => async ({ mail: [{ from, text }], call }) => {
  if (from !== 'user') times.push(Number(process.hrtime.bigint() - BigInt(text)) / 1e6)
  if (times.length === ${WARM_UP + ROUNDS}) return void (await call('SendMessage', { to: 'user', text: JSON.stringify(times) }))
  await new Promise((done) => setTimeout(done, 2))
  await call('SendMessage', { to, text: String(process.hrtime.bigint()) })
}
export default {
  name: 'bench',
  backend: 'tmux',
  lead: { agent: () => {} },
  members: Array.from({ length: 8 }, (_, n) => ({ name: 'm' + n, agent: pass('m' + (n ^ 1)) })),
  plugins: [budget({ maxExchanges: 1e6 }), { name: 'hook', apply: (swarm) => swarm.hooks.onMessage.tap('hook', (message) => message) }],
}`

/** Linux counts it in hundredths of a second. */
function cpuSeconds(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return (Number(fields[11]) + Number(fields[12])) / 100
}
const rssMb = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024

export default async function measure() {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  const began = performance.now()
  const host = project.start('up', '--json', '--stay')
  const exited = once(host, 'exit')
  const lines = createInterface({ input: host.stdout })[Symbol.asyncIterator]()
  async function next(matches) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const event = JSON.parse(line.value)
      if (matches(event)) return event
    }
    throw new Error('The host ended early.')
  }

  try {
    const pids = new Map()
    await next(({ type, member }) => {
      if (type === 'member_changed' && member.backendType === 'tmux' && member.state === 'idle')
        pids.set(member.name, member.pid)
      return pids.size === 8
    })
    const ready = (performance.now() - began) / 1000

    await sleep(1000)
    const cpu = () => [...pids.values()].reduce((sum, pid) => sum + cpuSeconds(pid), 0) / pids.size
    const before = cpu()
    await sleep(IDLE_SECONDS * 1000)
    const idle = ((cpu() - before) / IDLE_SECONDS) * 100
    const rss = median([...pids.values()].map(rssMb))

    project.swarm('send', 'm0', 'Go')
    const { message } = await next((event) => event.message?.to === 'user')
    const times = JSON.parse(message.text)
      .slice(WARM_UP)
      .toSorted((a, b) => a - b)
    return [
      ['Mail from pane to pane, median', median(times), 'ms'],
      ['Mail from pane to pane, p99', times[Math.floor(ROUNDS * 0.99)], 'ms', 5],
      ['CPU of an idle pane', idle, '% of a core', 1],
      ['Memory of an idle pane', rss, 'MB', 130],
      ['8 panes ready, from `swarm up`', ready, 's', 5],
    ]
  } finally {
    host.kill()
    host.stdout.resume()
    await exited
  }
}
