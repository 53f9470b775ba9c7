import { expect, test } from 'vitest'
import { mergeConfig } from '../index.js'
import { budget, permissionRules } from '../plugins/index.js'
import { testTeam } from '../testing/index.js'
import { factories, withListedPlugins } from './listed-plugins.js'

const made = (...plugins: unknown[]) => Object(withListedPlugins({ plugins })).plugins

test.each([...factories.keys()])('%s is a plugin, and refuses an option that it lacks', async (use) => {
  expect(made({ use })).toMatchObject([{ name: expect.any(String), apply: expect.any(Function) }])
  await expect(async () => testTeam({ plugins: made({ use, with: { nonsense: 1 } }) })).rejects.toThrow(
    /nonsense|no options/,
  )
})

test('every wrong entry is named', () => {
  expect(() =>
    made({ use: 'permission-rules' }, [{ use: 'budget', maxCostUsd: 1 }], 'sandbox', { use: 'constructor' }),
  ).toThrow(
    /plugins\[0\].*mean "permissionRules"[^]*plugins\[1\]\[0\].*under "with"[^]*plugins\[2\].*use: "sandbox"[^]*plugins\[3\]/,
  )
})

test("a base's denial and cap hold when the local config lists the same plugins", async () => {
  const team = await testTeam(
    mergeConfig(
      {
        plugins: made(
          { use: 'permissionRules', with: { deny: ['Bash(git push:*)'] } },
          { use: 'budget', with: { maxSpawns: 0 } },
        ),
      },
      { plugins: [permissionRules({ allow: ['Bash'] }), budget({ maxSpawns: 9 })] },
    ),
  )
  expect((await team.check('Bash', { command: 'git push' })).behavior).toBe('deny')
  expect((await team.check('Bash', { command: 'make' })).behavior).toBe('allow')
  expect(team.config.plugins.filter(({ name }) => name === 'budget')).toHaveLength(2)
})

test.each(['sandbox', 'worktrees'])('%s in both configs is refused', async (use) => {
  const config = mergeConfig({ plugins: made({ use }) }, { plugins: made({ use }) })
  await expect(async () => testTeam(config)).rejects.toThrow(`${use}() is listed twice`)
})
