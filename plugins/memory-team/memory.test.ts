import { randomBytes } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { call, testTeam } from '../../testing/index.js'
import { formatEntry, parseEntry } from './entry-file.js'
import { projectMemory, teamMemory } from './index.js'

const open = (more = {}, ...plugins) => testTeam({ plugins: [teamMemory({ dir: 'notes' }), ...plugins], ...more })
const write = (team, more) =>
  team.use(projectMemory).write({ type: 'project', name: 'a', content: 'x', author: 'ann', ...more })

test('a secret that a tap adds is refused, as is a key of the host', async () => {
  const [token, key] = [`ghp_${randomBytes(18).toString('hex')}`, randomBytes(12).toString('hex')]
  const adds = {
    name: 'adds',
    apply: (swarm) =>
      swarm.hooks.onMemoryWrite.tap('adds', (entry) => ({ ...entry, content: entry.content.replace('FILL', token) })),
  }
  const team = await open({ env: { OPENAI_API_KEY: key } }, adds)
  await expect(write(team, { content: 'FILL' })).rejects.toThrow('GitHub token')
  await expect(write(team, { description: key })).rejects.toThrow('own key')
  expect(await team.use(projectMemory).list()).toEqual([])
})

test('bad names and entries over 64 KiB are refused', async () => {
  const team = await open()
  for (const name of ['../a', 'a/b', '', 'a\nb']) await expect(write(team, { name })).rejects.toThrow('name')
  await expect(write(team, { content: 'x'.repeat(65_537) })).rejects.toThrow('64 KiB')
  expect((await write(team, { content: 'x'.repeat(65_536) })).scope).toBe('team')
})

test("a person's files load, and are replaced only by a member that has read them", async () => {
  const remember = (name) => call('MemoryWrite', { type: 'project', name, content: 'New' })
  const team = await open({
    files: {
      'notes/shared_a.md': '\ufeff---\r\ndescription: Mine\r\nowner: me\r\n---\r\nBy hand\r\n',
      'notes/shared_b.md': '# Plain\ntext',
      'notes/MEMORY.md': 'My heading\r\n',
    },
    scripts: {
      lead: [remember('b'), call('MemoryDelete', { name: 'b' }), call('MemoryRead', { name: 'a' }), remember('a')],
    },
  })
  await team.run('Go')
  expect(team.model.requests('lead')[0].instructions).toContain('- a: Mine')
  expect(team.model.results('lead')[2]).toContain('By hand')
  expect(team.read('notes/shared_b.md')).toBe('# Plain\ntext')
  expect(team.read('notes/shared_a.md')).toContain('owner: me')
  expect(team.read('notes/MEMORY.md')).toBe('My heading\r\n- [a](shared_a.md): New\r\n- [b](shared_b.md): Plain\r\n')
})

test("the team folder and a worktree's copy can be read but not written", async () => {
  const team = await open({ files: { '.git/HEAD': '' } })
  const by = async (tool, input) => (await team.check(tool, input, { mode: 'bypassPermissions' })).decidedBy
  const copy = `${team.paths.project.replace('/projects/', '/worktrees/')}/test/ann/notes/a.md`
  expect(await by('Write', { file_path: 'notes/a.md', content: '' })).toContain('memory-team')
  for (const command of ['echo a > notes/a.md', 'cp a notes'])
    expect(await by('Bash', { command })).toContain('memory-team')
  expect((await team.check('Bash', { command: `cp a ${copy}` }, { mode: 'bypassPermissions' })).behavior).toBe('deny')
  expect(await by('Bash', { command: 'cat notes/a.md > b' })).not.toContain('memory-team')
})

test('instructions stay bounded with 1,000 entries', async () => {
  const team = await open({
    files: Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`notes/shared_${n}.md`, 'word '.repeat(50)])),
  })
  await team.run('Go')
  const section = /# Memory[^]*? more: search/.exec(team.model.requests('lead')[0].instructions)[0]
  expect(section.length).toBeLessThan(2200)
})

test('an entry reads back as it was written', () => {
  const text = fc
    .array(fc.oneof(fc.string(), fc.constantFrom('\n', '---', 'checksum: a\n')))
    .map((parts) => parts.join(''))
  return fc.assert(
    fc.asyncProperty(text, text, async (description, content) => {
      const file = await parseEntry(await formatEntry({ type: 'user', name: 'a', author: 'b', description, content }))
      expect(file).toMatchObject({ content, byHand: false, fields: { description } })
    }),
    { seed: 1 },
  )
})

test('a file without the prefix is an entry, and keeps its file', async () => {
  const team = await open({
    files: {
      'notes/deploys.md': '\ufeff# Fridays\r\nNever.\r\n',
      'notes/a.md': 'Bare',
      'notes/shared_a.md': 'Prefixed',
      'notes/README.md': 'About',
      'notes/MEMORY.md': '- [Wiki](../wiki.md): ours\n',
    },
  })
  const memory = team.use(projectMemory)
  const listed = (await memory.list()).map(({ name, description }) => `${name}: ${description}`)
  expect(listed).toEqual(['a: Prefixed', 'a.md: Bare', 'deploys: Fridays'])
  await write(team, { name: 'deploys', content: 'Mondays' })
  expect(await memory.read('deploys')).toMatchObject([
    { content: 'Mondays', path: expect.stringMatching(/notes\/deploys\.md$/) },
  ])
  await memory.remove('deploys')
  expect(team.system.fs.readFileSync(`${team.paths.root}/notes/MEMORY.md`, 'utf8')).toBe(
    '- [Wiki](../wiki.md): ours\n- [a](shared_a.md): Prefixed\n- [a.md](a.md): Bare\n',
  )
})
