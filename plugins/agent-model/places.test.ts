import { setTimeout as sleep } from 'node:timers/promises'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'

test('with more large contexts than places, those that wait give way, and every model still sees its whole history', async () => {
  const names = Array.from({ length: 70 }, (_, n) => `m${n}`)
  let arrived = 0
  // Nobody returns until all have come, so the holders of places must lose them while they wait here.
  const meet = {
    name: 'Meet',
    description: 'Wait for the others',
    input: z.object({}),
    access: 'none',
    async run(_, { member }) {
      for (arrived++; arrived < names.length;) await sleep(20)
      return `met ${member.name}`
    },
  }
  const team = await testTeam({
    members: names.map((name) => ({ name, prompt: `${name} `.repeat(20_000) })),
    scripts: Object.fromEntries(names.map((name) => [name, [call('TaskList'), call('Meet'), say('Done.')]])),
    plugins: [{ name: 'meet', apply: (swarm) => swarm.tools.add(meet) }],
  })

  expect((await team.run()).status).toBe('done')

  for (const name of names) {
    const [, second, third] = team.model.requests(name)
    expect(second.told.split(`${name} `)).toHaveLength(20_001)
    expect(third.told).toBe(`${second.told}\nmet ${name}`)
  }
})
