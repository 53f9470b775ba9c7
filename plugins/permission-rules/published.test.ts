import fc from 'fast-check'
import { compileRules, permissionRules, touchedFiles } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

async function watcher() {
  let last
  const spy = { name: 'spy', apply: (swarm) => swarm.hooks.onPermissionRequest.tap('spy', (it) => void (last = it)) }
  const team = await testTeam({ files: { 'db/1.sql': '', 'db/2.sql': '', 'a.txt': '' }, plugins: [spy] })
  return async (tool, input) => {
    await team.check(tool, input)
    return touchedFiles(last)
  }
}
const inProject = (names) => (names ? names.split(' ').map((name) => `/project/${name}`) : [])

test.each([
  ['cat db/1.sql | wc -l', 'db/1.sql', ''],
  ['grep -r drop db > a.txt', 'db', 'a.txt'],
  ['cd db && echo x >> 3.sql', 'db', 'db/3.sql'],
  ['sed -n 1p db/1.sql', 'db/1.sql', ''],
  ["sed -i 's/a/b/' db/*.sql", 'db/1.sql db/2.sql', 'db/1.sql db/2.sql'],
  ['cat a.txt | tee db/3.sql', 'a.txt db/3.sql', 'db/3.sql'],
  ['mkdir -p out && cp db/1.sql out', 'db/1.sql', 'out out/1.sql'],
  ['timeout 5 rm -rf db', 'db', 'db'],
])('%s is known in full', async (command, reads, writes) => {
  const touched = await (await watcher())('Bash', { command })

  expect(touched).toMatchObject({ reads: inProject(reads), writes: inProject(writes), isCertain: true })
})

test.each([
  'perl -pi -e s/a/b/ db/1.sql',
  "sed -i '' s/a/b/ db/1.sql",
  'sed -i -e s/a/b/ db/1.sql',
  'sed -i.bak s/a/b/ db/1.sql',
  "sed -i 'w other' db/1.sql",
  'cp -l db/1.sql linked',
  './rm db/1.sql',
  'ls db/1.sql | xargs rm',
  'rm $(ls db/1.sql)',
  'for f in $(ls db/1.sql); do echo > $f; done',
  "sh -c 'echo x > db/1.sql'",
  'cat db/1.sql | sh',
])('%s may write the file, and more', async (command) => {
  const { writes, isCertain } = await (await watcher())('Bash', { command })

  expect([writes.includes('/project/db/1.sql'), isCertain]).toEqual([true, false])
})

test('a script is uncertain, but does not turn a read beside it into a write', async () => {
  expect(await (await watcher())('Bash', { command: 'cat db/1.sql && npm test' })).toMatchObject({
    writes: [],
    isCertain: false,
  })
})

test('other tools and here-documents are told too', async () => {
  const touched = await watcher()

  expect(await touched('Read', { file_path: 'a.txt' })).toMatchObject({ writes: [], isCertain: true })
  expect((await touched('Write', { file_path: 'b.txt', content: '' })).writes).toEqual(inProject('b.txt'))
  expect((await touched('Bash', { command: 'ls > x; cat > y <<EOF\nhi\nEOF' })).hereDocuments).toEqual(inProject('y'))
})

test('joining commands loses no write, and is certain only if each is', async () => {
  const touched = await watcher()
  const command = fc.constantFrom('cat a.txt', 'rm db/1.sql', 'echo x > b', 'npm test', 'mv a.txt db', 'rm $X', 'ls db')

  await fc.assert(
    fc.asyncProperty(fc.array(command, { minLength: 1 }), fc.constantFrom(';', '&&', '||', '|'), async (all, joint) => {
      const whole = await touched('Bash', { command: all.join(` ${joint} `) })
      const each = []
      for (const one of all) each.push(await touched('Bash', { command: one }))

      expect(whole.writes).toEqual(expect.arrayContaining(each.flatMap(({ writes }) => writes)))
      expect(whole.isCertain).toBe(each.every(({ isCertain }) => isCertain))
    }),
    { seed: 1, numRuns: 40 },
  )
})

const own = (rules) => ({
  name: 'own',
  apply: (swarm) => swarm.hooks.onPermissionRequest.tap('own', compileRules(swarm, rules)),
})

test.each([
  ['sudo git -C . push', 'deny', 'own: Bash(git push:*)'],
  ['git $VERB', 'ask', 'own: Bash(git push:*)'],
  ['echo x > db/1.sql', 'ask', 'own: Edit(db/**)'],
  ['ls && npm test', 'allow', 'own: Bash(npm test:*)'],
  ['npm test; deploy', 'ask', 'default'],
])("a plugin's own rules on %s: %s", async (command, behavior, decidedBy) => {
  const rules = { deny: ['Bash(git push:*)'], ask: ['Edit(db/**)'], allow: ['Bash(npm test:*)'] }
  const team = await testTeam({ plugins: [own(rules)] })

  expect(await team.check('Bash', { command })).toMatchObject({ behavior, decidedBy })
})

test('a bad rule is refused when it is compiled', async () => {
  await expect(async () => testTeam({ plugins: [own({ deny: ['Edit(!db)'] })] })).rejects.toThrow(
    /compileRules.*Edit\(!db\)/s,
  )
})

test.each(['plan', 'bypassPermissions'])(
  'in %s mode, rules hold on team tools, and only those calls are audited',
  async (mode) => {
    const team = await testTeam({
      mode,
      plugins: [
        permissionRules({ deny: ['SpawnTeammate'] }),
        permissionRules({ ask: ['TaskCreate', 'SpawnTeammate'] }),
      ],
      scripts: {
        lead: [
          call('SpawnTeammate', { name: 'extra', prompt: 'Go' }),
          call('TaskCreate', { subject: 'A' }),
          call('TaskList', {}),
        ],
      },
      approver: () => ({ approved: false, by: 'ann' }),
    })

    const { members } = await team.run('Go')

    const audit = team
      .read('/swarm/teams/test/permissions/audit.ndjson')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    expect(members).toHaveLength(1)
    expect(audit.map(({ toolName, behavior, decidedBy }) => [toolName, behavior, decidedBy])).toEqual([
      ['SpawnTeammate', 'deny', 'permission-rules: SpawnTeammate'],
      ['TaskCreate', 'deny', 'ann'],
    ])
    expect(team.model.results('lead')[2]).not.toContain('Not allowed')
  },
)
