import { expect, test } from 'vitest'
import { prompts, type Plugin } from '../../core/index.js'
import { testTeam } from '../../testing/index.js'
import { inProcessBackend } from '../index.js'

async function instructionsWith(plugins: Plugin[]): Promise<string> {
  const agent = { name: 'echo', create: () => ({ turn }) }
  let seen = ''
  async function turn({ instructions, step }): Promise<string> {
    await step()
    seen = instructions
    return ''
  }
  const lead = { role: 'You tidy.', agent }
  await (await testTeam({ lead, standardPlugins: false, plugins: [inProcessBackend(), ...plugins] })).run('Go')
  return seen
}

test('a member knows its name and role without the standard plugins', async () => {
  expect(await instructionsWith([])).toMatch(/^You are team-lead .*# Your role\nYou tidy\./s)
})

test('a plugin can reword the instructions', async () => {
  const terse: Plugin = {
    name: 'terse',
    apply(swarm) {
      swarm.provide(prompts, { ...swarm.use(prompts)!, instructions: ({ member }) => `${member.name}: ${member.role}` })
    },
  }
  expect(await instructionsWith([terse])).toBe('team-lead: You tidy.')
})
