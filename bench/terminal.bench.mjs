import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileText } from './fake-model.mjs'
import { BIN, median, scratchProject } from './scratch.mjs'

const [MEMBERS, STEPS] = [292, 20]

// Before each call, a reply streams 20 words, 50 ms apart.
const CONFIG = `import { setTimeout as sleep } from 'node:timers/promises'
import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const model = fakeModel(${STEPS})
async function* slowly(stream) {
  for (let n = 0; n < 20; n++) yield await sleep(50, { type: 'text-delta', id: 't', delta: 'word' + n + ' ' })
  yield* stream
}
export default {
  name: 'bench',
  maxConcurrentCalls: ${MEMBERS},
  model: { ...model, doStream: async (call) => ({ stream: ReadableStream.from(slowly((await model.doStream(call)).stream)) }) },
  members: Array.from({ length: ${MEMBERS} }, (_, n) => ({ name: 'm' + n, prompt: 'Read' })),
  plugins: [{ name: 'end', apply: (swarm) => swarm.hooks.onEvent.tap('end', ({ type }) => type === 'quiet' && swarm.end('done')) }],
}`

export default async function measure() {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  for (let n = 0; n < STEPS; n++) project.write(`files/${n}`, fileText(n))
  const delays = []

  /** Runs in a 120x40 tmux pane, whose output a control client sees as it is written. */
  async function cpuOf(redirect) {
    fs.rmSync(project.env.SWARM_HOME, { recursive: true, force: true })
    const swarm = [process.execPath, '-r', join(import.meta.dirname, 'meter.cjs'), BIN, 'up']
    const session = ['new-session', '-x', '120', '-y', '40', 'sh', '-c', `"$@" 3>meter ${redirect}`, 'sh', ...swarm]
    const tmux = spawn('tmux', ['-L', 'bench', '-C', ...session], { cwd: project.dir, env: project.env })
    tmux.stdin.on('error', () => {})
    let [key, sentAt] = ['', 0]
    async function type() {
      await sleep(200)
      ;[key, sentAt] = [`K${delays.length}Z`, performance.now()]
      tmux.stdin.write(`send-keys -l ${key}\n`)
    }
    createInterface(tmux.stdout).on('line', (line) => {
      if (sentAt === 0 && line.includes('word')) {
        sentAt = -1
        void type()
      } else if (key && line.includes(key)) {
        delays.push(performance.now() - sentAt)
        key = ''
        void type()
      }
    })
    await once(tmux, 'exit')
    const audit = fs.readFileSync(join(project.env.SWARM_HOME, 'teams/bench/permissions/audit.ndjson'), 'utf8')
    assert.equal(audit.split('\n').length - 1, MEMBERS * STEPS)
    return JSON.parse(fs.readFileSync(join(project.dir, 'meter'), 'utf8')).cpuMs
  }

  const ratios = []
  for (let round = 0; round < 3; round++) ratios.push((await cpuOf('')) / (await cpuOf('>/dev/null')))
  assert.ok(delays.length > 100)
  const p99 = delays.toSorted((a, b) => a - b)[Math.floor(delays.length * 0.99)]
  return [
    ['A key shows, with 292 members streaming, p99', p99, 'ms', 100],
    ['CPU that the terminal UI adds to that run', (median(ratios) - 1) * 100, '%', 25],
  ]
}
