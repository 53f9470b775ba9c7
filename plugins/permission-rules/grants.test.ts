import { permissionRules, sandbox } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test, vi } from 'vitest'
import { alwaysRules } from './index.js'

const files = { 'web/a': '' }
const similarTo = async (team, command, more = {}) => (await team.check('Bash', { command, ...more })).similarRules
const decide = (team, ...lines) =>
  Promise.all(lines.map(async (command) => (await team.check('Bash', { command })).behavior))

async function granted(command, answer, options = {}) {
  const team = await testTeam({
    files,
    scripts: { lead: [call('Bash', { command })] },
    approver: () => ({ approved: true, always: true, ...answer }),
    ...options,
  })
  await team.run('Go')
  return team
}

test.each([
  ['cd web && node --test a.js 2>&1 | tail -3', ['node --test']],
  ['npm run lint -- --fix && rm -r dist && cargo check -q', ['npm run lint', 'cargo check']],
  ['CI=1 timeout 60 npx vitest run a.test.ts', ['CI=1 npx vitest']],
  ['uv run python -m pytest -q tests', ['uv run python -m pytest']],
  ['pnpm --filter web exec tsc --noEmit', ['pnpm --filter web exec tsc']],
  ['git -C ../other log -3', ['git -C ../other log']],
  ['python3 tools/gen.py --all', ['python3 tools/gen.py']],
  ['git add -A && git commit -m "a b"', ['git add', 'git commit']],
])('similar to `%s` is %j', async (line, starts) => {
  expect(await similarTo(await testTeam({ files }), line)).toEqual(starts.map((start) => `Bash(${start}:*)`))
})

test('nothing is similar to what deletes, discards, connects or is given its code', async () => {
  const team = await testTeam({ files })
  const lines = `rm a; npx rimraf a; make clean; npm run db:reset; find . -delete; git checkout a; git reset --hard; git stash drop
    git push; curl host; ssh host; gh api x; npm publish; docker run x; node -e 1; python3 -c 1; python3 -; bun -e 1; deno eval 1
    yarn node -e 1; uv run python -c 1; bash -c make; sudo make a; xargs make a; sed -i s/a/b/ a; go run /dev/stdin; git merge --abort; proxy git push; cat /etc/hosts; npm run $X; make`

  for (const line of lines.split(/[;\n]/)) expect([line, await similarTo(team, line)]).toEqual([line, undefined])
})

test('a call that leaves the sandbox is offered an Unsandboxed rule, which settles its kind', async () => {
  const teamWith = (allow) => testTeam({ plugins: [permissionRules({ allow }), sandbox({ autoAllow: true })] })
  const rules = await similarTo(await teamWith(['Bash(gh:*)']), 'gh pr view 1 | head', { unsandboxed: true })

  expect(rules).toEqual(['Unsandboxed(gh pr view:*)'])
  const team = await teamWith(rules)
  expect((await team.check('Bash', { command: 'gh pr view 2', unsandboxed: true })).behavior).toBe('allow')
})

test('"always" holds behind a cd and before a pipe, for the same words only', async () => {
  const team = await granted('cd web && make lint 2>&1 | tail -3', {})

  expect(
    await decide(team, 'make lint', 'cd web && make lint | head', 'make lint all', 'cd /etc && make lint'),
  ).toEqual(['allow', 'allow', 'ask', 'ask'])
})

test('"always" does not move a deletion to another folder, or part a program from its input', async () => {
  expect(await decide(await granted('rm -r a', {}), 'rm -r a', 'cd web && rm -r a')).toEqual(['allow', 'ask'])
  expect(await decide(await granted('echo 1 | python3', {}), 'echo 1 | python3', 'echo 2 | python3')).toEqual([
    'allow',
    'ask',
  ])
})

test('a written rule has wildcards, ends on time, and stays out of the file that older releases read', async () => {
  const team = await granted('npm run a', { rules: ['Bash(npm run *)'], forMs: 60_000 })
  expect(await decide(team, 'npm run b')).toEqual(['allow'])
  const stored = team.fs.readdirSync('/', { recursive: true }).filter((path) => /(always|grants)\.ndjson$/.test(path))
  expect(stored).toEqual([expect.stringContaining('grants.ndjson')])

  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_001)
  onTestFinished(() => clock.mockRestore())
  expect(await decide(team, 'npm run b')).toEqual(['ask'])
  expect(team.use(alwaysRules).list()).toEqual([])
})

test('the host tells of a grant only the members for whom it holds', async () => {
  const told = []
  const listener = {
    name: 'listener',
    apply: (swarm) =>
      swarm.hooks.onEvent.tap('listener', ({ message }) => {
        if (message?.type === 'team_permission_update') told.push(`${message.from} to ${message.to}`)
      }),
  }
  const members = [{ name: 'coder' }, { name: 'reviewer', mode: 'readOnly' }, { name: 'writer', tools: ['Write'] }]
  await granted('make lint', {}, { members, plugins: [listener] })

  expect(told.toSorted()).toEqual(['(host) to coder', '(host) to team-lead'])
})
