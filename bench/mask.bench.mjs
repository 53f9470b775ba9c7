import fs from 'node:fs'
import { join } from 'node:path'
import { BIN, median, scratchProject } from './scratch.mjs'

const STEPS = 150
const LENGTH = 4096
const CONFIG = `import { maskSecrets } from 'swarmup/plugins'
import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const cpuAt = []
const note = (step) => { const { user, system } = process.cpuUsage(); cpuAt[step] ??= user + system }
process.on('exit', () => console.error(cpuAt[${STEPS}] - cpuAt[10]))
export default {
  model: fakeModel(${STEPS}, note, Number(process.env.LENGTH)),
  members: [{ name: 'reader', prompt: 'Read' }],
  plugins: process.env.MASK ? [maskSecrets()] : [],
}`
const CODE = 'export function parse(input: string): Item[] {\n  return input.split(",").map(toItem)\n}\n'
const LABELS = 'const token = readToken(file)\nlogin({ password: args.password, key: cacheKey })\n'
// As long as its mark, so that the model is shown the same length in both runs.
const SECRET = 'DB_PASSWORD=a1b2c3d4e5f6g7h8i9j0k\n'

/** The CPU time of steps that each read a 4 KB file, with the plugin over without. */
function slowdown(start) {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  for (let n = 0; n < STEPS; n++) project.write(`files/${n}`, `file ${n}\n${start}`.padEnd(LENGTH, CODE))
  function cpu(MASK) {
    fs.rmSync(project.env.SWARM_HOME, { recursive: true, force: true })
    return Number(project.node([BIN, 'up'], { MASK, LENGTH: String(LENGTH) }).stderr)
  }
  return median([1, 2, 3].map(() => cpu('on') / cpu('')))
}

export default function measure() {
  return [
    ['CPU of a step with `maskSecrets()`, over without: plain code', slowdown(''), 'x', 1.5],
    ['The same, with a password and 20 lines that name one', slowdown(SECRET + LABELS.repeat(10)), 'x', 1.5],
  ]
}
