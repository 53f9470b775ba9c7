import fc from 'fast-check'
import { testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { slug } from '../shapes/names.js'

const problems = (config) =>
  testTeam(config)
    .then((team) => team.run('Go'))
    .then(
      () => '',
      ({ message }) => message,
    )

test('every problem is named by its path, and a misspelt key by the likely one', async () => {
  const message = await problems({
    mdoe: 'default',
    lead: { backend: 'tmux' },
    members: [
      { name: 'Ann', planModeRequierd: true },
      { name: 'a.b' },
      { name: 'ANN', mode: 'wild' },
      { name: 'User' },
      null,
    ],
    plugins: [false, [() => {}]],
  })

  expect(
    message
      .split('\n')
      .slice(1)
      .map((line) => line.slice(4, 64)),
  ).toEqual(
    expect.arrayContaining([
      'Unknown key "mdoe". Did you mean "mode"?',
      expect.stringMatching(/^lead: Unknown key "backend"/),
      expect.stringMatching(/^members\[0\]: Unknown key "planModeRequierd". Did you mean/),
      expect.stringMatching(/^members\[1\].name: "a.b" is not a name/),
      expect.stringMatching(/^members\[2\].name: "ANN" is taken by members\[0\]/),
      expect.stringMatching(/^members\[2\].mode/),
      expect.stringMatching(/^members\[3\].name: "User" is reserved/),
      expect.stringMatching(/^members\[4\]/),
      expect.stringMatching(/^plugins\[1\]\[0\]: This is a function/),
    ]),
  )
})

test('the same accented name, typed two ways, is a clash', async () => {
  expect(await problems({ members: [{ name: 'Jos\u00e9' }, { name: 'jose\u0301' }] })).toContain('is taken')
})

test('an option that can not be met is an error at start', async () => {
  expect(
    await problems({
      members: [
        { name: 'ann', backend: 'in-proces' },
        { name: 'bob', cwd: 'nowhere' },
      ],
    }),
  ).toMatch(/members\[0\].*Did you mean "in-process".*members\[1\].*nowhere/s)
  expect(await problems({ members: [{ name: 'ann', tools: ['Raed'] }] })).toContain('Did you mean "Read"?')
  expect(await problems({ modle: 'a/b' })).toContain('Did you mean "model"?')
  expect(await problems({ members: Array.from({ length: 1000 }, (_, n) => ({ name: `m${n}` })) })).toContain(
    'at most 1,000',
  )
})

test('`tools` narrows the workspace tools, and leaves the team’s', async () => {
  const team = await testTeam({ members: [{ name: 'ann', prompt: 'Go', tools: ['Read'] }] })

  await team.run()

  const [{ tools }] = team.model.requests('ann')
  expect(['Read', 'SendMessage', 'Bash', 'SpawnTeammate'].filter((name) => tools.includes(name))).toEqual([
    'Read',
    'SendMessage',
  ])
})

test('any team name becomes one safe folder name', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 100 }), (name) => {
      expect(slug(name)).not.toMatch(/[/\\.\s:~^]|^-|-$/)
      expect(Buffer.byteLength(slug(name))).toBeLessThan(250)
    }),
    { seed: 1 },
  )
})
