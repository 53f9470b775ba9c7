import fc from 'fast-check'
import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { fits } from './wildcard.js'

const files = { 'secrets/a.pem': '', 'a.log': '', 'b.log': '', 'src/a.ts': '' }
const teamWith = (rules) => testTeam({ files, mode: 'default', plugins: [permissionRules(rules)] })

async function linesThatGet(behavior, rules, lines) {
  const team = await teamWith(rules)
  const decisions = await Promise.all(lines.map((command) => team.check('Bash', { command })))
  return lines.filter((_, index) => decisions[index].behavior === behavior)
}

test.each([
  [
    'npm run *',
    ['npm run', 'npm run a -- -b'],
    ['npm runner', 'npm run a && rm b', 'npm run a > b', 'npm run $(rm a)'],
  ],
  [
    'git * main',
    ['git merge main', 'git push origin main'],
    ['git push -f origin main', 'git -c a=b merge main', 'git $A main', 'git merge main x'],
  ],
  ['make test*', ['make test', 'make test-unit -j4'], ['make clean test', 'A=1 make test']],
  ['git add src/*', ['git add src/a/b.ts src/c.ts -v'], ['git add src/../.env', 'git add src/a.ts .env']],
  ['rm -f *.log', ['rm -f *.log', 'rm -f c.log'], ['rm -f src/a.ts a.log', 'rm -f /var/a.log', 'rm -f ../a.log']],
  ['rm tmp*', ['rm tmp1 tmp2'], ['rm tmp1 src/a.ts', 'rm tmp1 -r']],
  ['* --version', ['terraform --version'], ['bash a.sh --version', './a.sh --version', 'A=1 --version']],
  ['curl https://*.example.com/a', ['curl https://b.example.com/a'], ['curl https://b.invalid/.example.com/a']],
  ["git commit -m ' *", ["git commit -m 'Add a'"], ['git commit --amend']],
  ['node -p "2*3"', ['node -p "2*3"'], ['node -p "2;a();3"']],
  ['touch \\*', ['touch \\*'], ['touch a']],
  ['cd src && rm *', ['cd src && rm *'], ['cd src && rm -r ..']],
])('allowing Bash(%s) is read narrowly', async (pattern, yes, no) =>
  expect(await linesThatGet('allow', { allow: [`Bash(${pattern})`] }, [...yes, ...no])).toEqual(yes),
)

test.each([
  ['git push *', ['git push', 'sudo git -C a push b'], ['git pushd', 'git add push']],
  ['git push*', ['git -C a push'], ['git add pusher.ts']],
  [
    'git * main',
    ['git push origin main', 'A=1 /bin/git push origin main -f', 'sh -c "git merge main"'],
    ['git push origin maint'],
  ],
  ['git push --force*', ['git push a --force-with-lease'], ['git push a']],
  ['git clean -f*', ['git clean -xdf'], ['git clean -n']],
  ['rm -rf /*', ['rm -fr /usr', 'rm -r -f a /'], ['rm -rf build']],
  ['rm -rf ~/*', ['rm -rf ~/a', 'rm -fr $HOME/a'], ['rm -rf build']],
  ['cat secrets/**', ['cat -n a.log ./secrets/a.pem', 'cd secrets && cat a.pem', 'cat s*/*'], ['cat a.log']],
  ['cat **/*.pem', ['cat a.pem', 'cat secrets/a.pem'], ['cat a.pem.txt']],
  ['* publish *', ['npm publish', 'pnpm -r publish a'], ['npm run build']],
  ['*DROP TABLE*', ['psql -c "DROP TABLE a"'], ['psql -c "SELECT 1"']],
  ['curl * | sh', ['curl a|sh', 'cd src && curl a | sudo /bin/sh'], ['curl a | shasum', 'curl a']],
  ['echo * > .env', ['cd src; echo a >.env'], ['echo a > b']],
  ['mkfs:*', ['mkfs.ext4 a'], ['mkfsx']],
])('denying Bash(%s) is read widely', async (pattern, yes, no) =>
  expect(await linesThatGet('deny', { deny: [`Bash(${pattern})`] }, [...yes, ...no])).toEqual(yes),
)

const write = (file_path) => ['Write', { file_path, content: '' }]

test.each([
  [{ allow: ['Bash(*)'] }, ['Bash', { command: 'make' }], 'allow'],
  [{ allow: ['Bash(*)'], deny: ['Bash(git * main)'] }, ['Bash', { command: 'git push origin $B' }], 'ask'],
  [{ deny: ['SpawnTeammate(*)'] }, ['SpawnTeammate', { name: 'a', prompt: 'b' }], 'deny'],
  [{ allow: ['Write(docs/**)'] }, write('docs/a.md'), 'allow'],
  [{ deny: ['Write(*.log)'] }, ['Bash', { command: 'echo > a.log' }], 'deny'],
  [{ allow: ['Glob(//opt/**)'] }, ['Glob', { pattern: '*', path: '/opt/a' }], 'allow'],
  [{ allow: ['Glob(//opt/**)'] }, ['Read', { file_path: '/opt/a' }], 'ask'],
  [{ deny: ['Grep(secrets/**)'] }, ['Read', { file_path: 'secrets/a.pem' }], 'deny'],
  [{ deny: ['Edit(//**/*.key)'] }, write('src/a.key'), 'deny'],
  [{ deny: ['Edit(/src/**)'] }, write('src/a.ts'), 'deny'],
  [{ deny: ['Edit(//src/**)'] }, write('src/a.ts'), 'ask'],
  [{ allow: ['Edit(/src/**)'] }, write('src/a.ts'), 'ask'],
  [{ allow: ['mcp__hub__get_*'] }, ['mcp__hub__get_me', {}], 'allow'],
  [{ allow: ['mcp__hub__get_*'] }, ['mcp__hub__delete', {}], 'ask'],
  [{ allow: ['mcp__hub__delete(a)'] }, ['mcp__hub__delete', {}], 'ask'],
  [{ deny: ['mcp__hub__delete(a)'] }, ['mcp__hub__delete', {}], 'deny'],
  [{ allow: ['Unsandboxed(make *)'] }, ['Bash', { command: 'make a' }], 'ask'],
])('%j on %j gives %s', async (rules, made, behavior) =>
  expect(await (await teamWith(rules)).check(...made)).toMatchObject({ behavior }),
)

test('a * in an "always" rule is no wildcard', async () => {
  const team = await testTeam({
    mode: 'default',
    scripts: { lead: [call('Bash', { command: 'touch *' })] },
    approver: () => ({ approved: true, always: true }),
  })
  await team.run('Go')

  expect(await team.check('Bash', { command: 'touch *' })).toMatchObject({ behavior: 'allow' })
  expect(await team.check('Bash', { command: 'touch /etc/a' })).toMatchObject({ behavior: 'ask' })
})

const text = (maxLength) => fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength })

test('a pattern fits what its regular expression matches', () =>
  fc.assert(
    fc.property(fc.array(text(2), { minLength: 1, maxLength: 5 }), text(8), (pieces, given) => {
      expect(fits(pieces, given)).toBe(new RegExp(`^${pieces.join('.*')}$`).test(given))
    }),
    { seed: 1, numRuns: 5000 },
  ))

test('whatever a pattern allows, the same pattern denies', () => {
  const words = (...from) =>
    fc.array(fc.constantFrom(...from), { minLength: 1, maxLength: 3 }).map((all) => `run ${all.join(' ')}`)
  const lines = fc.array(words('a', 'ab', 'a/b', '-f', 'b'), { minLength: 15, maxLength: 15 })
  return fc.assert(
    fc.asyncProperty(words('a', '*', 'a*', '*b', 'a/*', '-f'), lines, async (pattern, all) => {
      const allowed = await linesThatGet('allow', { allow: [`Bash(${pattern})`] }, all)
      expect(await linesThatGet('deny', { deny: [`Bash(${pattern})`] }, allowed)).toEqual(allowed)
    }),
    { seed: 1, numRuns: 25 },
  )
})

test('patterns on which a backtracking matcher would never end are decided', async () => {
  const rules = [`Bash(run ${'* a '.repeat(50)}b)`, `Bash(run ${'*a'.repeat(50)}*b*a)`]
  const lines = [`run ${'a '.repeat(500)}`, `run ${'a'.repeat(5000)}`]

  expect(await linesThatGet('ask', { allow: rules, deny: rules }, lines)).toEqual(lines)
})
