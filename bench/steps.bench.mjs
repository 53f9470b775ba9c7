import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import { fileText } from './fake-model.mjs'
import { BIN, median, scratchProject } from './scratch.mjs'

const CONFIG = `import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const [members, steps] = process.env.SIZE.split('x').map(Number)
const cpuAt = []
const note = (step) => { const { user, system } = process.cpuUsage(); cpuAt[step] ??= (user + system) / 1000 }
process.on('exit', () => console.error(JSON.stringify(cpuAt)))
export default {
  name: 'bench',
  model: fakeModel(steps, (step) => step % 50 === 0 && note(step)),
  members: Array.from({ length: members }, (_, n) => ({ name: 'm' + n, prompt: 'Read' })),
}`

export default function measure() {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  for (let n = 0; n < 500; n++) project.write(`files/${n}`, fileText(n))

  function run(members, steps) {
    fs.rmSync(project.env.SWARM_HOME, { recursive: true, force: true })
    const result = project.node([BIN, 'up'], { SIZE: `${members}x${steps}` })
    const audit = join(project.env.SWARM_HOME, 'teams/bench/permissions/audit.ndjson')
    if (steps > 0) assert.equal(fs.readFileSync(audit, 'utf8').split('"behavior":"allow"').length - 1, members * steps)
    return result
  }

  const thrice = (members, steps) => [1, 2, 3].map(() => run(members, steps))
  const start = median(thrice(50, 0).map(({ cpuMs }) => cpuMs))
  const runs = thrice(50, 100)
  const growth = thrice(20, 500)
    .map(({ stderr }) => JSON.parse(stderr))
    .map((at) => (at[500] - at[450]) / (at[100] - at[50]))
  return [
    [
      'CPU a step, 50 members x 100 steps, less start-up',
      (median(runs.map(({ cpuMs }) => cpuMs)) - start) / 5000,
      'ms',
      0.5,
    ],
    ['Peak memory of that run', median(runs.map(({ peakMb }) => peakMb)), 'MB'],
    ['CPU of steps 450 to 500, over steps 50 to 100', median(growth), 'x', 1.5],
    ['`swarm --help`, over `node -e 0`', project.timesBareNode([BIN, '--help']), 'x', 3],
  ]
}
