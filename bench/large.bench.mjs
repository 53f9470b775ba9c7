import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import { fileText } from './fake-model.mjs'
import { BIN, scratchProject } from './scratch.mjs'

const [MEMBERS, STEPS] = [292, 500]

// On resume, each member gets mail, and answers it with its history.
const configFor = (
  members,
  steps,
) => `import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const isResumed = Boolean(process.env.RESUMED)
const greet = (swarm) => swarm.hooks.onRun.tap('greet', async () => void (await swarm.send({ to: 'all', text: 'Still there?' })))
export default {
  name: 'bench',
  model: fakeModel(isResumed ? 0 : ${steps}),
  members: Array.from({ length: ${members} }, (_, n) => ({ name: 'm' + n, prompt: 'Read' })),
  plugins: [isResumed && { name: 'greet', apply: greet }],
}`

function workedTeam({ filler, members = MEMBERS, steps = STEPS } = {}) {
  const project = scratchProject({ 'swarm.config.ts': configFor(members, steps) })
  for (let n = 0; n < steps; n++) project.write(`files/${n}`, fileText(n, filler))
  const { peakMb, cpuMs } = project.swarm('up')
  const audit = fs.readFileSync(join(project.env.SWARM_HOME, 'teams/bench/permissions/audit.ndjson'), 'utf8')
  assert.equal(audit.split('"behavior":"allow"').length - 1, members * steps)
  return { project, peakMb, cpuMs }
}

export default function measure() {
  const { project, peakMb, cpuMs } = workedTeam()
  const steps = () => JSON.parse(project.swarm('status', '--json').stdout).usage.steps
  const before = steps()
  const start = performance.now()
  project.node([BIN, 'up'], { RESUMED: '1' })
  const resumeS = (performance.now() - start) / 1000
  assert.ok(steps() > before + MEMBERS)
  const status = project.timesBareNode([BIN, 'status'])
  project.remove()
  const wide = workedTeam({ filler: 'これは日本語の文章です。' })
  wide.project.remove()
  const many = workedTeam({ members: 990, steps: 200 })
  many.project.remove()
  return [
    ['Peak memory, 292 members x 500 steps', peakMb, 'MB', 451],
    ['The same with Japanese text', wide.peakMb, 'MB'],
    ['Peak memory, 990 members x 200 steps', many.peakMb, 'MB', 500],
    ['CPU a step in the first, with its compactions', cpuMs / (MEMBERS * STEPS), 'ms'],
    ['Resume of that team, until every member has taken a turn', resumeS, 's', 3],
    ['`swarm status` on it, over `node -e 0`', status, 'x', 4],
  ]
}
