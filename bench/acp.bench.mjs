import fs from 'node:fs'
import { join } from 'node:path'
import { median, scratchProject } from './scratch.mjs'

const agent = {
  command: process.execPath,
  args: [join(import.meta.dirname, '../tests/support/acp-agent.mjs'), 'timed'],
}

export default function measure() {
  const project = scratchProject({
    'swarm.config.ts': `import { acpAgent } from 'swarmup/plugins'\nexport default { lead: { agent: acpAgent(${JSON.stringify(agent)}) } }`,
  })
  project.swarm('up', 'Go')
  const times = JSON.parse(fs.readFileSync(join(project.dir, 'times.json'), 'utf8'))
  return [['An ACP permission round trip, timed by the agent, median', median(times), 'ms', 5]]
}
