import fc from 'fast-check'
import { call, testTeam } from 'swarmup/testing'
import { expect, test, vi } from 'vitest'
import { projectMemory, teamMemory } from '../memory-team/index.js'
import { applyEdit } from './apply-edit.js'
import { keepLineEnds } from '../../lib/files/line-ends.js'

const read = (more = {}) => call('Read', { file_path: 'a', ...more })
const write = (content) => call('Write', { file_path: 'a', content })
const edit = (old_string, new_string, more = {}) => call('Edit', { file_path: 'a', old_string, new_string, ...more })
const KEY = 'made-up-key-0123456789'
const A = '/project/a'

async function play(content, lead, prepare = () => {}) {
  const team = await testTeam({ mode: 'acceptEdits', env: { OPENAI_API_KEY: KEY }, scripts: { lead } })
  team.fs.writeFileSync(A, content)
  prepare(team.fs)
  await team.run('Go')
  return { ...team, last: team.model.results('lead').at(-1) }
}

/** Each long write to the project stops halfway. */
function fillDisk(fs) {
  for (const name of ['writeFileSync', 'appendFileSync']) {
    const real = fs[name]
    fs[name] = (path, data, options) => {
      if (!String(path).startsWith('/project') || data.length < 100) return real(path, data, options)
      real(path, data.slice(0, 50), options)
      throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' })
    }
  }
}

test.each([false, true])('a full disk leaves the file as it was, and no draft (hard link: %s)', async (isLinked) => {
  for (const step of [write('x'.repeat(200)), edit('one', 'x'.repeat(200))]) {
    const team = await play('one two', [step], (fs) => {
      if (isLinked) fs.linkSync(A, '/other')
      fillDisk(fs)
    })
    expect([team.read('a'), team.fs.readdirSync('/project'), team.last]).toEqual([
      'one two',
      ['a'],
      expect.stringContaining('ENOSPC'),
    ])
  }
})

test('a write keeps mode, owner and links, and removes an abandoned draft', async () => {
  const { fs, read: text } = await play('one', [call('Write', { file_path: 'link', content: 'two' })], (disk) => {
    const abandoned = `/project/.swarm-draft-${crypto.randomUUID()}`
    disk.mkdirSync(abandoned)
    disk.utimesSync(abandoned, 1, 1)
    disk.chmodSync(A, 0o757)
    disk.chownSync(A, 123, 456)
    disk.symlinkSync('a', '/project/link')
  })
  expect(fs.statSync(A)).toMatchObject({ mode: 0o100757, uid: 123, gid: 456 })
  expect([text('a'), fs.readlinkSync('/project/link'), fs.readdirSync('/project')]).toEqual(['two', 'a', ['a', 'link']])

  const linked = await play('one two', [edit('one', 'three'), write('4')], (disk) => disk.linkSync(A, '/other'))
  expect(linked.read('/other')).toBe('4')
})

const long = 'a line of it\n'.repeat(3000)
test.each([
  ['read-only', 'one', [write('two')], /EACCES/, (fs) => fs.chmodSync(A, 0o444)],
  ['not UTF-8', Buffer.from('Größe', 'latin1'), [write('Gr\ufffd\ufffde')], /not UTF-8/],
  ['UTF-16', Buffer.from('one', 'utf16le'), [write('two')], /not UTF-8/],
  ['a key, by Write', `k=${KEY}\n1`, [read(), write('k=[redacted]\n2')], /in place of a key/],
  ['a key that only the host knows', 'k=another-0123456789', [write('k=[redacted]')], /in place of a key/],
  ['a key, in old_string', `k=${KEY}`, [edit('k=[redacted]', 'j=[redacted]')], /stands for a key/],
  [
    'a key, in a later edit',
    `k=${KEY}`,
    [edit('k=', 'j=', { edits: [{ old_string: 'j=', new_string: 'i=[redacted]' }] })],
    /in place of a key/,
  ],
  ['a key, in new_string', `k=${KEY}`, [edit('k=', 'j=[redacted]\nk=')], /in place of a key/],
  ['read in part', long, [read(), write('x')], /only part/],
  ['read with its middle cut', 'x'.repeat(40_000), [read(), write('x')], /only part/],
  ['grown too large', 'x'.repeat(1000), [edit('x', 'y'.repeat(30_000), { replace_all: true })], /20 MiB/],
])('a change is refused: %s', async (_, content, steps, why, prepare) => {
  const { fs, last } = await play(content, steps, prepare)
  expect(last).toMatch(why)
  expect(fs.readFileSync(A).equals(Buffer.from(content))).toBe(true)
})

test.each([
  ['\ufeffa\r\nb\r\n', [write('a\nc\n')], '\ufeffa\r\nc\r\n'],
  ['a\r\nb\nc\r\nd\n', [write('a\nB\nc\nnew\nd\n')], 'a\r\nB\nc\r\nnew\r\nd\n'],
  ['a\nb\n', [read({ limit: 1 }), read({ offset: 2 }), write('[redacted]')], '[redacted]'],
])('%j is rewritten in its own form', async (content, steps, expected) => {
  expect((await play(content, steps)).read('a')).toBe(expected)
})

const mixed = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n'), minLength })
const unix = (text) => text.replaceAll('\r\n', '\n')

test('with any line ends, a rewrite gives the new text, and one that changes nothing gives the old bytes', async () => {
  await fc.assert(
    fc.asyncProperty(mixed(0), mixed(1), mixed(0), async (before, old_string, after) => {
      expect(await keepLineEnds(before, unix(before))).toBe(before)
      expect(unix(await keepLineEnds(before, after))).toBe(unix(after))
      const whole = before + old_string + before
      const { text } = applyEdit(whole, { old_string, new_string: after, replace_all: true })
      expect(unix(text)).toBe(unix(whole).split(unix(old_string)).join(unix(after)))
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('edits of a huge line end, and are asked in a few words', async () => {
  const details = []
  const team = await testTeam({
    files: { a: '0,'.repeat(900_000) },
    scripts: {
      lead: [edit(`${'0,'.repeat(20_000)}1${'0,'.repeat(20_000)}`, ''), edit('0', '1', { replace_all: true })],
    },
    approver: ({ detail }) => details.push(detail) > 0,
  })
  await team.run('Go')
  expect(details[1]).toBe('--- a\n@@ in 900000 places; the diff is too large to show @@\n-0\n+1')
  expect(team.read('a') === '1,'.repeat(900_000)).toBe(true)
})

const far = '1\n2\n3\n4\n5\n'
test.each([
  ['a Write', { a: 'one\n' }, write('two\n'), 'one\ntyped\n'],
  ['a creation', {}, write('two\n'), ''],
  ['replace_all', { a: `x\n${far}` }, edit('x', 'y', { replace_all: true }), `x\n${far}x\n`],
  ['an Edit that did not fit', { a: '' }, edit('x', 'y', { replace_all: true }), 'x x'],
  ['an Edit far from the change', { a: `${far}x\n` }, edit('x', 'y'), `typed\n${far}x\n`, `typed\n${far}y\n`],
])('an approval covers only the diff that was shown: %s', async (_, files, step, meanwhile, expected = meanwhile) => {
  const approver = () => team.fs.writeFileSync(A, meanwhile) ?? true
  const team = await testTeam({ files, scripts: { lead: [step] }, approver })
  await team.run('Go')
  expect(team.read('a')).toBe(expected)
})

test('after a restart, a request whose diff has changed gets a new id', async () => {
  const first = await testTeam({
    files: { a: `${far}one\n` },
    scripts: { lead: [write(`${far}two\n`)] },
    approver() {},
  })
  async function waitThenStop(team) {
    const running = team.run('Go')
    const request = await vi.waitUntil(() => team.approvals.pending()[0])
    team.end('stopped')
    await running
    return request
  }
  const old = await waitThenStop(first)
  expect((await waitThenStop(await first.restart())).id).toBe(old.id)
  first.fs.appendFileSync(A, 'typed\n')
  const fresh = await waitThenStop(await first.restart())

  expect(fresh.id).not.toBe(old.id)
  expect(fresh.detail).toBe('--- a\n@@ line 3 @@\n 3\n 4\n 5\n-one\n-typed\n+two')
})

test("a memory write keeps the index's mode and a person's bytes", async () => {
  const team = await testTeam({ files: { 'notes/MEMORY.md': '' }, plugins: [teamMemory({ dir: 'notes' })] })
  const index = '/project/notes/MEMORY.md'
  team.fs.writeFileSync(index, Buffer.from('Größe\r\n', 'latin1'))
  team.fs.chmodSync(index, 0o664)
  await team.use(projectMemory).write({ type: 'project', name: 'a', content: 'x', author: 'ann' })

  expect(team.fs.readFileSync(index, 'latin1')).toMatch(/^Größe\r\n- \[a\].*\r\n$/)
  expect(team.fs.statSync(index).mode).toBe(0o100664)
})
