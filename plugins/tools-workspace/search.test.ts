import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'

async function results(options, ...lead) {
  const team = await testTeam({ ...options, scripts: { lead } })
  await team.run('Go')
  return team.model.results('lead')
}
const glob = (pattern, path) => call('Glob', { pattern, path })
const filesOf = (paths) => Object.fromEntries(paths.map((path) => [path, 'hit']))

test('searches find folders by the names that web frameworks give them', async () => {
  const names = ['(admin)', '[id]', '[...slug]', '[[...all]]', '[post-id]', '(.)photo', '@modal', '+page', '{x}']
  const files = filesOf([...names, 'admin', 'i', 's', 'x'].map((name) => `app/${name}/a.ts`))
  const calls = names.flatMap((name) => [
    glob(`app/${name}/*.ts`),
    call('Grep', { pattern: 'hit', glob: `**/${name}/*` }),
  ])

  expect(await results({ files }, ...calls)).toEqual(
    names.flatMap((name) => [`app/${name}/a.ts`, `app/${name}/a.ts:1:hit`]),
  )
})

test('a pattern may start at home, or at a folder whose name looks like a glob, and use either Unicode form', async () => {
  const files = filesOf(['/home/[1] (me)/a.ts', 'cafe\u0301/b.ts'])
  const options = { files, env: { HOME: '/home/[1] (me)' }, mode: 'bypassPermissions' }
  const calls = [
    glob('~/*.ts'),
    glob('*.ts', '~'),
    glob('/home/[1] (me)/*.ts'),
    glob('caf\u00e9/*'),
    glob('**/caf\u00e9/*'),
  ]

  expect(await results(options, ...calls)).toEqual([
    ...Array(3).fill('/home/[1] (me)/a.ts'),
    'cafe\u0301/b.ts',
    'cafe\u0301/b.ts',
  ])
})

test('braces may hold folders, and `!` turns a glob round', async () => {
  const files = filesOf(['a/b/x.ts', 'c/x.md'])
  const calls = [glob('{a/b,d}/*'), glob('!a/**'), call('Grep', { pattern: 'hit', glob: '!*.ts' })]

  expect(await results({ files }, ...calls)).toEqual(['a/b/x.ts', 'c/x.md', 'c/x.md:1:hit'])
})

test('a dozen stars in a pattern or in .gitignore get an answer', async () => {
  const stars = `${'*a'.repeat(12)}*b`
  const files = { ...filesOf([`b${'a'.repeat(80)}`, `${'a'.repeat(80)}b`]), '.gitignore': stars }

  expect(await results({ files }, glob(`**/${stars}`), glob('*a'))).toEqual(['No file matches.', `b${'a'.repeat(80)}`])
})

const guard = (behavior, seen = []) => ({
  name: 'payroll',
  apply: (swarm) =>
    swarm.hooks.onPermissionRequest.tap('payroll', ({ toolName, paths }) => {
      if (toolName === 'Read') seen.push(...paths)
      if (paths.some((path) => path.startsWith('/project/payroll'))) return { behavior }
    }),
})
const grep = (pattern, path) => call('Grep', { pattern, path })

test.each(['deny', 'ask'])(
  'searches leave out the files for which a plugin says %s, and do not count them',
  async (behavior) => {
    const files = filesOf([...Array.from({ length: 600 }, (_, n) => `payroll/${n}.csv`), 'a.md', 'z.md'])

    expect(await results({ files, plugins: [guard(behavior)] }, grep('hit'), glob('**/*'))).toEqual([
      'a.md:1:hit\nz.md:1:hit',
      'a.md\nz.md',
    ])
  },
)

test('a search that a person approved shows what was asked about, but not what is denied', async () => {
  const files = filesOf(['payroll/a.csv', 'payroll/b.key', '/outside/c.md'])
  const options = { files, plugins: [guard('ask'), permissionRules({ deny: ['Read(*.key)'] })], approver: () => true }

  expect(await results(options, grep('hit', 'payroll'), grep('hit', '/outside'))).toEqual([
    'payroll/a.csv:1:hit',
    '/outside/c.md:1:hit',
  ])
})

test('Grep puts only files with a match to the policy', async () => {
  const seen = []

  await results({ files: { 'a.md': 'hit', 'b.md': 'miss' }, plugins: [guard('deny', seen)] }, grep('hit'))

  expect(seen).toEqual(['/project/a.md'])
})

test('a denied file can not make a pattern too slow', async () => {
  const files = { 'payroll/a.csv': `${'a'.repeat(80)}!`, 'b.md': 'aa' }

  expect(await results({ files, plugins: [guard('deny')] }, grep('^(a+)+$'))).toEqual(['b.md:1:aa'])
})
