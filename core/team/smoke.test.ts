import { expect, test } from 'vitest'
import { testTeam } from 'swarmup/testing'

test('members that are functions talk, and the run ends when they are quiet', async () => {
  const team = await testTeam({
    lead: {
      agent: async ({ mail, call }) =>
        mail[0].from === 'user'
          ? (await call('SendMessage', { to: 'echo', text: 'hi' })).text
          : `heard ${mail[0].text}`,
    },
    members: [{ name: 'echo', agent: async ({ mail }) => mail[0].text.toUpperCase() }],
  })

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'heard HI' })
})
