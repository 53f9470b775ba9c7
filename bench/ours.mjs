import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import { fileText } from './fake-model.mjs'
import { BIN, scratchProject } from './scratch.mjs'

const CONFIG = `import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
const [members, steps] = process.env.SIZE.split('x').map(Number)
const cpuAt = []
const note = (step) => { const { user, system } = process.cpuUsage(); cpuAt[step] ??= (user + system) / 1000 }
process.on('exit', () => console.error(JSON.stringify(cpuAt)))
export default {
  name: 'bench',
  model: fakeModel(steps, (step) => step % 50 === 0 && note(step), Number(process.env.LENGTH)),
  members: Array.from({ length: members }, (_, n) => ({ name: 'm' + n, prompt: 'Read' })),
}`

/**
 * A project with 500 files to read. `run` has a new team read them through the real `swarm up`, and fails unless
 * every read is in the audit log. Its stderr is the CPU ms used so far, by step, at every 50th step.
 */
export function readingProject(length = 4096) {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  for (let n = 0; n < 500; n++) project.write(`files/${n}`, fileText(n, undefined, length))

  function run(members, steps) {
    fs.rmSync(project.env.SWARM_HOME, { recursive: true, force: true })
    const result = project.node([BIN, 'up'], { SIZE: `${members}x${steps}`, LENGTH: String(length) })
    const audit = join(project.env.SWARM_HOME, 'teams/bench/permissions/audit.ndjson')
    if (steps > 0) assert.equal(fs.readFileSync(audit, 'utf8').split('"behavior":"allow"').length - 1, members * steps)
    return result
  }

  return { project, run }
}
