import { randomBytes } from 'node:crypto'
import fc from 'fast-check'
import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { alwaysRules } from './index.js'
import { parseRule } from './rule.js'

const teamWith = (rules, options) => testTeam({ plugins: [permissionRules(rules)], ...options })
const write = (file_path) => ['Write', { file_path, content: '' }]
const read = (file_path) => ['Read', { file_path }]
const bash = (command) => ['Bash', { command }]

test.each([
  ['readOnly', 'allow deny deny deny deny allow'],
  ['plan', 'allow deny deny deny deny deny'],
  ['default', 'allow ask ask ask ask allow'],
  ['acceptEdits', 'allow ask allow ask ask allow'],
  ['bypassPermissions', 'allow allow allow allow allow allow'],
])('%s mode', async (mode, expected) => {
  const team = await teamWith({ allow: ['Bash(npm test)'] }, { mode })
  const calls = [read('a'), read('/etc/a'), write('a'), write('/etc/a'), bash('touch a'), bash('npm test')]

  expect((await Promise.all(calls.map((each) => team.check(...each)))).map(({ behavior }) => behavior).join(' ')).toBe(
    expected,
  )
})

test.each([
  [{ deny: ['Read(.env*)'] }, read('deep/.ENV.local'), 'deny'],
  [{ deny: ['Read(secrets)'] }, read('a/secrets/key'), 'deny'],
  [{ deny: ['Read(config/*.key)'] }, read('other/config/a.key'), 'allow'],
  [{ deny: ['Read(*.key)'] }, write('a.key'), 'deny'],
  [{ deny: ['Edit(gen/**)'], allow: ['Bash'] }, bash('echo > gen/a'), 'deny'],
  [{ allow: ['Edit(src/**)'] }, write('src/a/b.ts'), 'allow'],
  [{ allow: ['Edit(src/**)'] }, write('src/../b.ts'), 'ask'],
  [{ allow: ['Edit(*.md)'] }, write('/etc/a.md'), 'ask'],
  [{ allow: ['Read(/usr/include/**)'] }, read('/usr/include/a.h'), 'allow'],
  [{ allow: ['Edit'] }, write('.git/hooks/pre-commit'), 'ask'],
  [{ allow: ['Edit'] }, write('swarm.config.ts'), 'ask'],
  [{ allow: ['Bash(git:*)'], ask: ['Bash(git reset --hard:*)'] }, bash('git reset HEAD --hard'), 'ask'],
  [{ allow: ['Bash(git:*)'], deny: ['Bash(git push:*)'] }, bash('git --no-pager log push'), 'allow'],
  [{ allow: ['WebFetch(domain:example.com)'] }, ['WebFetch', { url: 'https://EXAMPLE.com./a' }], 'allow'],
  [{ allow: ['WebFetch(domain:example.com)'] }, ['WebFetch', { url: 'https://example.com@other.invalid/' }], 'ask'],
  [{ allow: ['WebFetch(domain:*.example.com)'] }, ['WebFetch', { url: 'https://badexample.com/' }], 'ask'],
])('%j on %j gives %s', async (rules, made, behavior) => {
  expect(await (await teamWith(rules)).check(...made)).toMatchObject({ behavior })
})

test('several instances make one policy, and an ask names the part that no rule covers', async () => {
  const team = await testTeam({
    plugins: [permissionRules({ allow: ['Bash(make:*)'] }), permissionRules({ allow: ['Bash(npm test)'] })],
  })

  expect(await team.check(...bash('make && npm test'))).toMatchObject({
    decidedBy: 'permission-rules: Bash(make:*), Bash(npm test)',
  })
  expect(await team.check(...bash('make; touch a | cat'))).toMatchObject({ reason: 'No rule covers: touch a' })
})

test('Grep and Glob leave out denied files', async () => {
  const scripts = { lead: [call('Grep', { pattern: 'KEY' }), call('Glob', { pattern: '**/*' })] }
  const team = await teamWith({ deny: ['Read(.env*)'] }, { files: { '.env': 'KEY=1', 'a.txt': 'KEY?' }, scripts })
  await team.run('Go')

  expect(team.model.results('lead')).toEqual(['a.txt:1:KEY?', 'a.txt'])
})

test.each([
  [{ allow: ['Bash(npm test'] }, 'Bash(npm test:*)'],
  [{ allow: ['Bash(a && b:*)'] }, 'Write one command'],
  [{ allow: ['WebFetch(https://example.com)'] }, 'WebFetch(domain:example.com)'],
  [{ allow: ['mcp__*'] }, 'mcp__github__*'],
])('%j is a config error that shows a right rule', (rules, shown) => expect(teamWith(rules)).rejects.toThrow(shown))

test('any text is a rule or is refused as none', () =>
  fc.assert(
    fc.property(fc.constantFrom('Bash', 'Read', 'WebFetch', 'x'), fc.string(), (tool, inner) => {
      let outcome
      try {
        outcome = parseRule(`${tool}(${inner})`).kind
      } catch (error) {
        outcome = error.message
      }
      expect(outcome).toMatch(/^(command|path|domain)$|is not a rule/)
    }),
    { seed: 1, numRuns: 1000 },
  ))

test('"always" covers the call that was shown and no other, outlasts --fresh, and can be taken back', async () => {
  const lead = [call(...bash('cd build && rm -r *')), call(...write('a[1].txt'))]
  const first = await testTeam({
    files: { 'build/x': '' },
    scripts: { lead },
    approver: () => ({ approved: true, always: true }),
  })
  await first.run('Go')
  const team = await first.restart()
  await team.run('Again', { fresh: true })
  const decide = async (made) => (await team.check(...made)).behavior

  expect(first.model.told('lead')).toContain('team_permission_update')
  expect(await Promise.all([bash('cd build && rm -r *'), write('a[1].txt')].map(decide))).toEqual(['allow', 'allow'])
  expect(
    await Promise.all([bash('rm -r *'), bash('cd build && rm -r x'), write('a1.txt'), write('b/a[1].txt')].map(decide)),
  ).toEqual(Array(4).fill('ask'))
  team.use(alwaysRules).revoke('Bash(cd build && rm -r *)', 'me')
  expect(await decide(bash('cd build && rm -r *'))).toBe('ask')
})

test('"always" is not offered for a credential, an ask rule, or a line that would read as a prefix', async () => {
  const team = await teamWith({ ask: ['Bash(deploy:*)'] })
  const lines = [`curl -H 'Authorization: Bearer ghp_${randomBytes(18).toString('hex')}' host`, 'deploy now', 'rm a:*']

  for (const line of lines) expect((await team.check(...bash(line))).rules ?? []).toEqual([])
})
