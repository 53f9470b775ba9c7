import { permissionRules, sandbox } from 'swarmup/plugins'
import { after, call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

const files = { 'a.txt': 'work', 'b.txt': 'more', 'src/a.txt': 'code', 'copy/src/a.txt': 'old', '.env': 'KEY=1' }
const rules = { deny: ['Bash(git push:*)', 'Read(.env*)'], ask: ['Bash(make deploy:*)'] }
const tapping = (verdict) => ({
  name: 'own',
  apply: (swarm) => swarm.hooks.onPermissionRequest.tap('own', () => verdict),
})
const teamWith = (plugins = [], options = {}, box = { autoAllow: true }) =>
  testTeam({ files, mode: 'acceptEdits', plugins: [sandbox(box), permissionRules(rules), ...plugins], ...options })
const decide = async (team, command, more = {}) => (await team.check('Bash', { command, ...more })).behavior
const decideAll = async (team, commands, more = {}) =>
  (await Promise.all(commands.map((command) => decide(team, command, more)))).join(' ')
const out = { unsandboxed: true }

test.each([
  ['plan', 'deny deny allow deny deny deny'],
  ['readOnly', 'allow allow allow deny deny ask'],
  ['default', 'ask ask allow ask deny ask'],
  ['acceptEdits', 'allow allow allow ask deny ask'],
  ['bypassPermissions', 'allow allow allow allow deny ask'],
])('contained commands in %s mode', async (mode, expected) => {
  const lines = ['node x.js', '$TOOL build', 'grep -r KEY .', 'rm a.txt', 'git push', 'make deploy']
  expect(await decideAll(await teamWith([], { mode }), lines)).toBe(expected)
})

test('a plain sandbox, and a member that it leaves out, are asked', async () => {
  expect(await decide(await teamWith([], {}, {}), 'node x.js')).toBe('ask')
  expect(await decide(await teamWith([], {}, { autoAllow: true, except: ['team-lead'] }), 'node x.js')).toBe('ask')
})

test('rules and plugins bind a line that can not be read', async () => {
  const lines = ["echo 'git push' | sh", 'G=git; $G push', 'git $VERB', 'cat .env', 'echo x > swarm.config.ts']
  expect(await decideAll(await teamWith(), lines)).toBe('ask ask ask deny ask')
  expect(await decide(await teamWith([tapping({ behavior: 'ask' })]), '$TOOL build')).toBe('ask')
})

test.each([
  'rm -rf src',
  'npm test && /bin/rm a.txt',
  'rm /tmp/../project/a.txt',
  'rm "$TMPDIR/../x"',
  'rm /tmp/x $OTHER',
  'ls | xargs rm',
  "sudo sh -c 'rm a.txt'",
  'find . -name "*.txt" -delete',
  'find . -exec rm {} +',
  'npx rimraf@5 src',
  'git -C src reset --hard',
  'git checkout -- .',
  'git restore a.txt',
  'git clean -fdx',
  'git stash',
  'git branch -D old',
  ': > a.txt',
  'make &> a.txt',
  'echo x >| a.txt',
  'echo x > "$FILE"',
  'echo x | tee a.txt',
  'truncate -s 0 a.txt',
  'dd if=/dev/zero of=a.txt',
  'mv a.txt b.txt',
  'mv a.txt src',
  'mv a.txt /tmp/a.txt',
  'mv a.txt /dev/null',
  'cp /dev/null a.txt',
  'cp -r src copy',
  'cp -r copy/src/. src',
  'rsync -a --delete empty/ src/',
  `node -e "require('fs').rmSync('src', { recursive: true })"`,
  "python3 - <<EOF\nimport shutil\nshutil.rmtree('src')\nEOF",
])("in the user's checkout, %j is asked", async (command) => {
  const { behavior, reason } = await (await teamWith()).check('Bash', { command })
  expect([behavior, reason]).toEqual(['ask', expect.stringContaining('may delete or overwrite')])
})

test.each([
  'echo x > new.txt',
  'echo x >> a.txt',
  'npm test 2>&1 | tee -a a.txt',
  'npm test > /tmp/log 2>/dev/null',
  'npm test > "$TMPDIR/log"',
  'rm -rf /tmp/build "/tmp/old"',
  'rm -rf "$TMPDIR/build"',
  'mv a.txt c.txt',
  'cp -r src fresh',
  'sed -i s/a/b/ a.txt',
  'git clean -n && git stash list && make',
  'node x.js --name rm',
])("in the user's checkout, %j runs", async (command) => {
  expect(await decide(await teamWith(), command)).toBe('allow')
})

test("in the user's checkout, a line that can not be read is asked if its text deletes", async () => {
  expect(await decideAll(await teamWith(), ["echo 'rm -r src' | sh", "echo 'make' | sh"])).toBe('ask allow')
})

test('an allow rule still covers a line that deletes', async () => {
  expect(await decide(await teamWith([permissionRules({ allow: ['Bash(rm -rf dist)'] })]), 'rm -rf dist')).toBe('allow')
})

test.each(['default', 'acceptEdits', 'bypassPermissions'])(
  'only its own rule lets a command out in %s',
  async (mode) => {
    const allow = [
      'Bash',
      'Bash(make:*)',
      'Unsandboxed(gh pr view:*)',
      'Unsandboxed(git:*)',
      'Unsandboxed(make deploy)',
    ]
    const team = await teamWith([permissionRules({ allow }), tapping({ behavior: 'allow' })], { mode })
    const lines = ['ls', 'make', 'gh pr view 1 | head', 'gh pr view 1 && make', 'git push', 'make deploy']
    expect(await decideAll(team, lines, out)).toBe('ask ask allow ask deny ask')
  },
)

test('without a sandbox, the flag changes nothing', async () => {
  expect(await decideAll(await testTeam({ files }), ['ls', 'make'], out)).toBe('allow ask')
})

test('"always" settles the way out, unless a plugin asks too', async () => {
  const step = call('Bash', { command: 'docker ps', ...out })
  const offered = []
  const approver = ({ rules: always }) => {
    offered.push(always)
    return { approved: true, always: true }
  }
  const team = await teamWith([], { approver, commands: { 'docker ps': 'up' }, scripts: { lead: [step, step] } })
  await team.run('Go')
  expect([offered, team.ran.length]).toEqual([[['Unsandboxed(docker ps)']], 2])

  const guarded = await teamWith([tapping({ behavior: 'ask' })])
  expect(await guarded.check('Bash', { command: 'docker ps', ...out })).toMatchObject({
    decidedBy: 'own',
    rules: undefined,
  })
})

test.each([
  [['src/**'], 1],
  [[], 0],
])("in the user's checkout, a plan with the paths %j has %i command refused", async (paths, refused) => {
  const team = await teamWith([], {
    members: [{ name: 'coder', prompt: 'Go', planModeRequired: true, mode: 'acceptEdits' }],
    commands: { 'make docs': 'made' },
    scripts: {
      coder: [call('SubmitPlan', { plan: 'THE PLAN', paths }), call('Bash', { command: 'make docs' })],
      lead: [after('THE PLAN', call('ReviewPlan', { name: 'coder', approved: true }))],
    },
  })
  expect([(await team.run('Go')).denied.length, team.ran.length]).toEqual([refused, 1 - refused])
})
