import { expect, test } from 'vitest'
import { testTeam } from '../../testing/index.js'
import { budget, catalogue } from '../index.js'
import { outsideLead } from '../lead-mcp/seat.js'

const warnings = (team) => team.events.flatMap((event) => (event.level === 'warning' ? event.text : []))
const reporting = (usage) => ({
  name: 'other',
  create: () => ({
    async turn(turn) {
      for (let n = 0; n < 2; n++) {
        await turn.step()
        await turn.endStep({ usage })
      }
      return 'Done.'
    },
  }),
})
const none = { inputTokens: 0, outputTokens: 0 }
const some = { inputTokens: 5, outputTokens: 5 }

test.each([
  [{ maxTokens: 999 }, none, ["team-lead is outside the budget's cap: its agent reports no usage."]],
  [{ maxTokens: 999 }, some, []],
  [{ maxCostUsd: 1 }, { ...none, costUsd: 0.1 }, []],
  [{ maxSteps: 9 }, none, []],
])('under %j, an agent that reports %j gets the warnings %j', async (limits, usage, expected) => {
  const team = await testTeam({ lead: { agent: reporting(usage) }, plugins: [budget(limits)] })
  expect((await team.run('Go')).status).toBe('done')
  expect(warnings(team)).toEqual(expected)
})

test('an outside lead is said to be outside the cap', async () => {
  const team = await testTeam({ plugins: [budget({ maxCostUsd: 1 }), outsideLead().plugin] })
  await team.run()
  expect(warnings(team)).toEqual([expect.stringContaining('lead is outside')])
})

test('a cap in dollars stops an agent whose tokens have no price, and a price lets it resume', async () => {
  const team = await testTeam({ lead: { agent: reporting(some) }, plugins: [budget({ maxCostUsd: 1 })] })
  expect(await team.run('Go')).toMatchObject({
    status: 'budget',
    reason: expect.stringContaining('Set `price'),
    usage: { steps: 1 },
  })

  const priced = await team.restart({ lead: { agent: reporting(some), price: { input: 1, output: 1 } } })
  expect((await priced.run()).status).toBe('done')
})

test('an agent that says that it calls a model needs its price before it starts', async () => {
  const agent = { ...reporting(some), callsModel: true }
  const team = await testTeam({ lead: { agent }, plugins: [budget({ maxCostUsd: 1 })] })
  await expect(team.run('Go')).rejects.toThrow('maxCostUsd needs the price')
})

test('the catalogue prices a member, even if it is listed after the budget', async () => {
  const team = await testTeam({
    model: 'anthropic/claude-sonnet-4-5',
    env: { ANTHROPIC_API_KEY: 'made-up' },
    plugins: [budget({ maxCostUsd: 1 }), catalogue()],
  })
  const [lead] = await team.diagnose()
  expect(lead?.price?.input).toBeGreaterThan(0)
})
