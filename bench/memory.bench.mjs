import { testTeam } from '../dist/testing.js'
import { teamMemory } from '../dist/plugins.js'

async function start(count) {
  const entry = (n) => [
    `notes/shared_note-${n}.md`,
    `---\ndescription: What the team learnt about part ${n}\n---\nText\n`,
  ]
  const files = Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)))
  const team = await testTeam({ files, plugins: [teamMemory({ dir: 'notes' })] })
  const began = performance.now()
  await team.run('Go')
  return { ms: performance.now() - began, chars: team.model.requests('lead')[0].instructions.length }
}

export default async function measure() {
  const [empty, full] = [await start(0), await start(1000)]
  return [
    ['Instructions added by 1,000 memory entries', full.chars - empty.chars, 'characters', 2200],
    ['A one-step run in memory with 1,000 entries', full.ms, 'ms'],
  ]
}
