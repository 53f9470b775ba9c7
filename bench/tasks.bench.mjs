import assert from 'node:assert/strict'
import { createTeam } from '../dist/index.js'
import { taskList } from '../dist/plugins.js'
import { scratchProject } from './scratch.mjs'

export default async function measure() {
  const { dir, env } = scratchProject()
  const tasks = Array.from({ length: 10_000 }, (_, n) => ({ subject: `Task ${n}` }))
  let each
  async function agent({ call }) {
    const start = performance.now()
    for (let n = 0; n < 2000; n++)
      assert.match((await call('TaskClaim', n % 2 ? { id: 10_000 - n } : {})).text, /^You own it/)
    each = (performance.now() - start) / 2000
    team.end('stopped')
  }
  const team = createTeam(
    { lead: { agent }, plugins: [taskList({ tasks })] },
    { cwd: dir, home: env.SWARM_HOME, env: {} },
  )
  await team.run('Claim')
  return [['A claim among 10,000 tasks, as a whole tool call', each, 'ms', 1]]
}
