import { permissionRules } from 'swarmup/plugins'
import { testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

const write = (file_path) => ['Write', { file_path, content: '' }]
const bash = (command) => ['Bash', { command }]
const HOME = '/home/[1] (me)'
const files = { 'a.txt': '', 'secret.txt': '', 'app/[slug]/a': '', 'app/api/a': '', ['a'.repeat(200)]: '' }

async function decide(rules, made, mode) {
  const team = await testTeam({ plugins: [permissionRules(rules)], env: { HOME }, files, mode })
  return (await team.check(...made)).behavior
}

test.each(['(admin)', '[id]', '[...slug]', '@modal', '+page', '{x}'])(
  'rules hold on a folder named %s',
  async (name) => {
    const rules = [`Edit(app/${name}/**)`]

    expect(await decide({ deny: rules }, write(`app/${name}/a`))).toBe('deny')
    expect(await decide({ allow: rules }, write(`app/${name}/a`))).toBe('allow')
    for (const other of ['admin', 'i', 's', 'x'])
      expect(await decide({ allow: rules }, write(`app/${other}/a`))).toBe('ask')
  },
)

test.each([
  [{ deny: ['Edit(~/.ssh)'] }, write('~/.ssh/config'), 'deny'],
  [{ deny: [`Edit(${HOME}/x)`] }, write('~/x'), 'deny'],
  [{ allow: ['Edit(~/notes/**)'] }, write('~/notes/a'), 'allow'],
  [{ allow: ['Edit(**)'] }, write('~/x'), 'ask'],
  [{ allow: ['Edit(log[0-9]/**)'] }, write('log1/a'), 'allow'],
  [{ deny: ['Edit(caf\u00e9/**)'] }, write('CAFE\u0301/a'), 'deny'],
  [{ deny: ['Edit(gen/**)'] }, write('/PROJECT/Gen/a'), 'deny'],
  [{ allow: ['Edit(gen/**)'] }, write('/PROJECT/gen/a'), 'ask'],
  [{ deny: [`Read(${'*a'.repeat(12)}*[b])`] }, bash(`cat ${'a'.repeat(200)}`), 'allow'],
  [{}, bash(`cat ${'?'.repeat(60)}b`), 'allow'],
  [{ deny: ['Read(app/[slug]/**)'] }, bash('cat app/[slug]/a'), 'deny'],
  [{ deny: ['Edit(app/[slug]/**)'] }, bash('echo > app/[slug]/new'), 'deny'],
  [{ deny: ['Read(secret.txt)'] }, bash('head a.txt -n secret.txt'), 'deny'],
  [{ deny: ['Read(secret.txt)'] }, bash('head a.txt -n 5'), 'allow'],
  [{ deny: ['Read(secret.txt)'] }, bash('grep -r x . --exclude secret.txt'), 'allow'],
  [{}, bash('tail a.txt -c /etc/passwd'), 'ask'],
  [{}, bash("sed 'w out' -e p"), 'ask'],
])('%j on %j gives %s', async (rules, made, behavior) => expect(await decide(rules, made)).toBe(behavior))

test('protected paths hold in another letter case', async () => {
  let paths
  const team = await testTeam({
    mode: 'bypassPermissions',
    plugins: [{ name: 'peek', apply: (swarm) => void (paths = swarm.paths) }],
  })
  const state = paths.home.toUpperCase()

  for (const made of [write('.GIT/config'), write('Swarm.Config.ts'), write(`${state}/x`), bash('rm -r /PROJECT')])
    expect(await team.check(...made)).toMatchObject({
      behavior: 'ask',
      decidedBy: expect.stringContaining('protected'),
    })
})
