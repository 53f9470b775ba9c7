import fc from 'fast-check'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { permissionRules } from '../../permission-rules/index.js'
import { importsIn } from './imports.js'

const read = (file_path) => call('Read', { file_path })
const skill = (head) => `---\n${head}\n---\nBODY\n`
const linking = (links) => ({
  name: 'links',
  apply({ hooks, system: { fs }, paths }) {
    hooks.onStart.tap('links', () => {
      fs.writeFileSync('/outside.md', 'OUTSIDE')
      for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, `${paths.root}/${path}`)
    })
  },
})

async function run(files, script = [], config = {}) {
  const team = await testTeam({ files, scripts: { lead: script }, mode: 'bypassPermissions', ...config })
  await team.run('Go')
  const requests = team.model.requests('lead')
  const count = (text, at = -1) => JSON.stringify(requests.at(at)).split(text).length - 1
  return { team, requests, count, instructions: requests[0].instructions }
}

test('CLAUDE.md counts only where there is no AGENTS.md', async () => {
  const files = { 'CLAUDE.md': 'ONE', '.claude/CLAUDE.md': 'TWO' }

  expect((await run(files)).instructions).toMatch(/CLAUDE.md\nONE[^]*CLAUDE.md\nTWO/)
  expect((await run({ ...files, 'AGENTS.md': 'THREE' })).instructions.match(/ONE|TWO|THREE/g)).toEqual(['THREE'])
})

test('imports start from the file that names them, come once, and end after five hops', async () => {
  const chain = [1, 2, 3, 4, 5, 6].map((n) => [`docs/${n}.md`, `HOP${n} @${n + 1}.md @../CLAUDE.md`])
  const { instructions } = await run({
    'CLAUDE.md': 'HOP0 See @docs/1.md. Use @types/node.',
    ...Object.fromEntries(chain),
  })

  expect(instructions.match(/HOP\d/g)).toEqual(['HOP0', 'HOP1', 'HOP2', 'HOP3', 'HOP4', 'HOP5'])
})

test('code, comments and e-mail addresses import nothing', () => {
  const text =
    'a@no `x @no` ``a ` @no`` <!-- @no -->\n````md\n```\n@no\n```\n````\n- ~~~\n  @no\n  ~~~\n(@a.md), **@b.md** @c\\ d.md#top'
  expect(importsIn(text).map((spellings) => spellings.at(-1))).toEqual(['a.md', 'b.md', 'c d.md'])

  const line = fc.array(fc.constantFrom('@a', ' ', '`', '```', '\n', '<!--', 'x')).map((parts) => parts.join(''))
  fc.assert(
    fc.property(line, (code) => void expect(importsIn(`~~~\n${code}\n~~~\n@yes`)).toEqual([['yes']])),
    { seed: 1 },
  )
})

test('what is denied, asked about or outside the workspace is left out', async () => {
  const own = {
    name: 'own',
    apply: ({ hooks }) =>
      hooks.onPermissionRequest.tap('own', ({ paths }) =>
        paths.some((path) => path.includes('/sub/AGENTS')) ? { behavior: 'deny' } : undefined,
      ),
  }
  const files = {
    'AGENTS.md': 'HIDDEN',
    'CLAUDE.md': 'SHOWN @asked.md @link.md @/outside.md @loop.md',
    'asked.md': 'HIDDEN',
    'sub/AGENTS.md': 'HIDDEN',
    'sub/a': 'a',
    '.claude/skills/a/SKILL.md': skill('description: HIDDEN'),
  }
  const rules = permissionRules({ deny: ['Read(./AGENTS.md)', 'Read(.claude/**)'], ask: ['Read(asked.md)'] })
  const plugins = [rules, own, linking({ 'link.md': '/outside.md', 'loop.md': 'loop.md' })]

  const { requests } = await run(files, [read('sub/a')], { plugins })

  expect(JSON.stringify(requests.at(-1))).toContain('SHOWN')
  expect(JSON.stringify(requests)).not.toMatch(/HIDDEN|OUTSIDE/)
})

test("a folder's file comes once, apart from the result, before the next step", async () => {
  const files = { 'a/AGENTS.md': 'RULE_A', 'a/b/CLAUDE.md': 'RULE_B', 'a/b/x': 'plain', 'c/AGENTS.md': 'RULE_C' }
  const more = {
    'f/AGENTS.md': 'RULE_F',
    'd/AGENTS.md': 'RULE_D',
    'node_modules/e/AGENTS.md': 'RULE_E',
    'node_modules/e/x': 'x',
  }
  const script = [
    read('a/b/x'),
    call('Write', { file_path: 'a/new/y', content: 'y' }),
    call('Bash', { command: 'cd c && ls' }),
    read('node_modules/e/x'),
    call('Bash', { command: 'ls', workdir: 'f' }),
    call('Bash', { command: 'cd nowhere/d/..' }),
  ]

  const { team, requests, count } = await run({ ...files, ...more }, script)

  expect(team.model.results('lead')[0]).toBe('plain')
  expect([count('RULE_A', 0), count('RULE_A', 1), count('RULE_B', 1)]).toEqual([0, 1, 1])
  expect([...'ABCDEF'].map((letter) => count(`RULE_${letter}`))).toEqual([1, 1, 1, 0, 0, 1])
  expect(new Set(requests.map(({ instructions }) => instructions)).size).toBe(1)
})

test.each([0, 50])("after a compaction that keeps %i entries, a folder's file is there once", async (keep) => {
  let seen
  const turn = async (it) => {
    for (const compacts of [true, false]) {
      await it.step()
      await it.call('Read', { file_path: 'a/x' })
      await it.step()
      if (compacts) await it.compact('Notes', keep)
    }
    seen = JSON.stringify(await it.history())
    return ''
  }
  const agent = { name: 'own', callsModel: true, create: () => ({ turn }) }
  const team = await testTeam({ files: { 'a/AGENTS.md': 'RULE', 'a/x': 'x' }, lead: { agent } })

  await team.run('Go')

  expect(seen.match(/RULE/g)).toHaveLength(1)
})

test('skills are listed as people really write them', async () => {
  const files = {
    '.agents/skills/a/SKILL.md': `\ufeff${skill('name: alpha\ndescription: >-\n  One\n  two').replaceAll('\n', '\r\n')}`,
    '.claude/skills/b/SKILL.md': skill('name: "beta"\ndescription: Use when: asked\n  or told\nargument-hint: [a] [b]'),
    '.claude/skills/c/SKILL.md': skill('description: No name'),
    '.claude/skills/d/SKILL.md': '---\nname: never closed',
    '.claude/skills/e/SKILL.md': skill('description: Deploy\ndisable-model-invocation: true'),
    '.claude/skills/README.md': 'No skill',
  }
  const plugins = [linking({ '.claude/skills/a': '../../.agents/skills/a', '.claude/skills/f': 'c' })]

  const { instructions } = await run(files, [say('Done')], { plugins })

  expect(instructions.split('\n').filter((line) => line.includes('SKILL.md'))).toEqual([
    '- alpha (.agents/skills/a/SKILL.md): One two',
    '- beta (.claude/skills/b/SKILL.md): Use when: asked or told',
    '- c (.claude/skills/c/SKILL.md): No name',
  ])
  expect(instructions).not.toContain('BODY')
})

test('long files and many skills are bounded, and say where the rest is', async () => {
  const skills = Array.from({ length: 100 }, (_, n) => [
    `.agents/skills/s${n}/SKILL.md`,
    skill(`description: ${'y'.repeat(2000)}`),
  ])
  const files = { 'AGENTS.md': `@more.md ${'x'.repeat(500_000)}`, 'more.md': 'MORE', ...Object.fromEntries(skills) }

  const { instructions } = await run(files)

  expect(instructions.length).toBeLessThan(56_000)
  expect(instructions).toMatch(/The rest is in \S+AGENTS.md[^]*Read \S+more.md/)
  expect(instructions.match(/SKILL.md/g)).toHaveLength(100)
})
