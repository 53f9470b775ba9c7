import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { resolvePath } from 'swarmup'
import { call, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'

test('a path resolves to the file that the kernel writes, through `..` and links of any kind', () => {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-paths-')))
  onTestFinished(() => fs.rmSync(top, { recursive: true }))
  const base = join(top, '1/2/3/4/5/6')
  const root = join(base, 'project')
  for (const dir of ['project/src', 'outside/src']) fs.mkdirSync(join(base, dir), { recursive: true })
  const links = {
    out: '../outside/src',
    self: '.',
    'src/up': '..',
    absolute: join(base, 'outside'),
    dangling: '../outside/new',
    loop: 'loop',
  }
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(root, name))
  const folder = fc.constantFrom('..', '.', 'src', 'out', 'self', 'up', 'absolute', 'project')
  let written = 0

  fc.assert(
    fc.property(fc.array(folder, { maxLength: 5 }), fc.constantFrom('file', 'dangling'), (folders, name) => {
      const path = [...folders, name].join('/')
      const resolved = resolvePath(fs, root, path)
      if (!fs.existsSync(`${root}/${folders.join('/')}`)) return
      fs.writeFileSync(`${root}/${path}`, String(++written))
      expect([fs.lstatSync(resolved).isFile(), fs.readFileSync(resolved, 'utf8')]).toEqual([true, String(written)])
      fs.rmSync(resolved)
    }),
    { seed: 1, numRuns: 400 },
  )

  expect(written).toBeGreaterThan(50)
  expect(() => resolvePath(fs, root, 'loop/a')).toThrow('too many symbolic links')
})

const write = (file_path) => call('Write', { file_path, content: 'new' })

test("`~` is the home folder, in a tool's path and in a member's cwd", async () => {
  const cwds = {}
  const note = (spec) => void (cwds[spec.name] = spec.cwd)
  const team = await testTeam({
    mode: 'bypassPermissions',
    env: { HOME: '/home/me' },
    files: { '/home/me/work/a': '' },
    members: [{ name: 'coder', cwd: '~/work' }],
    scripts: { lead: [write('~/x'), write('~x'), write('./~/y')] },
    plugins: [{ name: 'note', apply: ({ hooks }) => hooks.onSpawn.tap('note', note) }],
  })
  await team.run('Go')

  expect(['/home/me/x', '~x', '~/y', '~/x'].map(team.read)).toEqual(['new', 'new', 'new', undefined])
  expect(cwds).toEqual({ 'team-lead': '/project', coder: '/home/me/work' })
})

test('with no HOME, `~` is an error', async () => {
  const team = await testTeam({ mode: 'acceptEdits', env: { HOME: '' }, scripts: { lead: [write('~/x')] } })
  await team.run('Go')

  expect(team.model.results('lead')).toEqual([expect.stringContaining('HOME is not set')])
})

test('a folder typed in the other Unicode form gets no twin', async () => {
  const files = { 'cafe\u0301/a': '' }
  const team = await testTeam({ mode: 'acceptEdits', files, scripts: { lead: [write('caf\u00e9/b')] } })
  await team.run('Go')

  expect([team.read('cafe\u0301/b'), team.fs.existsSync('/project/caf\u00e9')]).toEqual(['new', false])
})
