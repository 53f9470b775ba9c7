import fc from 'fast-check'
import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { editInput } from './edit-input.js'
import { explainMiss } from './miss.js'
import { nearest } from './nearest.js'

const pair = (old_string, new_string, more = {}) => ({ old_string, new_string, ...more })

async function play(a, inputs, ...plugins) {
  const lead = inputs.map((input) => call('Edit', { file_path: 'a', ...input }))
  const team = await testTeam({ files: { a }, mode: 'acceptEdits', plugins, scripts: { lead } })
  await team.run('Go')
  return { text: team.read('a'), results: team.model.results('lead') }
}

const filler = '// filler\n'.repeat(40)
const SOURCE = `${filler}function total(items) {\n\treturn sum(items)\n}\n${filler}log(1)\n// filler\nlog(1)\n`

test.each(['\n', '\r\n'])('a failed edit shows the way, with line ends %j', async (end) => {
  const { results } = await play(SOURCE.replaceAll('\n', end), [
    pair('function total(items) {\n  return sum(item)\n}', 'x'),
    pair('function total(items) {\n  return sum(items)', 'x'),
    pair('return add(items)', 'return sum(items)'),
    pair('nothing of the kind', 'x'),
    pair('log(1)', 'x'),
    pair('// filler', 'x'),
  ])

  expect(results[0]).toMatch(/The nearest lines[^]*\n41\tfunction total\(items\) \{\n42\t\treturn sum\(items\)\n43\t\}/)
  expect(results[1]).toMatch(/Only white space[^]*\n42\t\treturn/)
  expect(results[2]).toContain('new_string is already at line 42')
  expect(results[3]).toBe('old_string is not in a. Read the file, and copy the text exactly.')
  expect(results[4]).toContain('2 times in a, at lines 84, 86.')
  expect(results[5]).toContain('19, 20 and 61 more.')
})

test('a miss shows nothing of a file that the member may not read', async () => {
  const { results } = await play(SOURCE, [pair('return sum(item);', 'x')], permissionRules({ deny: ['Read(a)'] }))

  expect(results[0]).not.toContain('sum(items)')
})

test('a long miss is shown from its first difference, and a long line around the match', () => {
  const lines = Array.from({ length: 300 }, (_, n) => `const value${n + 1} = ${n * 7}`)
  const block = lines.slice(50, 250).join('\n').replace('value200 =', 'value200 :=')
  const long = explainMiss(lines.join('\n'), pair(block, ''))
  const wide = explainMiss(lines.join('; '), pair('const value200 := 1393', ''))

  expect(long).toContain('\n200\tconst value200 = 1393\n')
  expect(long.split('\n').length).toBeLessThan(25)
  expect(wide).toMatch(/\n1\t….*const value200 = 1393.*…$/)
  expect(wide.length).toBeLessThan(400)
})

test('a text is found whatever its white space', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', ' ', '\t', '\n'), maxLength: 12 })
  const bare = (some) => some.replace(/\s/g, '')
  fc.assert(
    fc.property(text, text, text, (before, part, after) => {
      const whole = `${before}x${part}${after}`
      const { start, end, onlySpaceDiffers } = nearest(` x ${bare(part)}`, whole)
      expect([bare(whole.slice(start, end + 1)), onlySpaceDiffers]).toEqual([`x${bare(part)}`, true])
    }),
    { seed: 1 },
  )
})

test('several edits are made in order, in any spelling', async () => {
  const edits = [
    pair('one', '1'),
    { oldText: '1\ntwo', newText: '1\n2' },
    pair('x', 'y', { replaceAll: 'true', description: 'Rename' }),
  ]
  const { text, results } = await play('one\r\ntwo\r\nx x\r\n', [{ edits }])

  expect(text).toBe('1\r\n2\r\ny y\r\n')
  expect(results[0]).toContain('Edited a. All 3 edits are saved, in 4 places.')
})

test.each([
  [{ edits: [pair('one', '1'), pair('two words!', '2')] }, /^Edit 2 of 2 failed, so none was made[^]*\n2\ttwo words/],
  [{ edits: [pair('one', '1'), pair('two', '2', { file_path: 'b' })] }, /file_path/],
  [{ edits: [pair('one', '1'), pair('', '2')] }, /old_string.*Give the text/],
  [{ edits: Array(101).fill(pair('one', 'one')) }, /up to 100/],
  [{ edits: [] }, /old_string.*Give the text/],
  [{ old_string: 'one' }, /new_string.*Give the text/],
])('a call with a fault changes nothing: %#', async (input, message) => {
  expect(await play('one\ntwo words\n', [input])).toEqual({
    text: 'one\ntwo words\n',
    results: [expect.stringMatching(message)],
  })
})

test.each([
  [{ ...pair('', ''), edits: [pair('a', 'aa'), pair('b', 'bb')] }],
  [{ ...pair('a', 'aa'), edits: [pair('b', 'bb')] }],
  [{ ...pair('a', 'aa'), edits: [pair('a', 'aa'), pair('b', 'bb')] }],
  [{ ...pair('a b', 'aa bb'), edits: [] }],
])('a call in both forms makes each edit once: %j', async (input) => {
  const parsed = editInput.parse({ file_path: 'a', ...input })

  expect((await play('a b', [input])).text).toBe('aa bb')
  expect(editInput.parse(parsed)).toEqual(parsed)
})

test('a plugin that knows only new_string still binds every edit', async () => {
  const input = { edits: [pair('a', '1'), pair('b', 'debugger')] }
  const tapping = (hook, tap) => ({ name: 'lint', apply: (swarm) => swarm.hooks[hook].tap('lint', tap) })
  const denies = tapping('onPermissionRequest', ({ input }) =>
    input.new_string.includes('debugger') ? { behavior: 'deny', reason: 'No debugger.' } : undefined,
  )
  const rewrites = tapping('onInspect', (call) => ({
    ...call,
    input: { ...call.input, new_string: call.input.new_string.replace('debugger', '') },
  }))

  expect(await play('a b', [input], denies)).toEqual({
    text: 'a b',
    results: [expect.stringContaining('No debugger.')],
  })
  expect(await play('a b', [input], rewrites)).toEqual({
    text: 'a b',
    results: [expect.stringContaining('one edit a call')],
  })
})

test('one approval shows every edit, also of a call that does not fit the file', async () => {
  const details = []
  const edit = (...edits) => call('Edit', { file_path: 'a', edits })
  const team = await testTeam({
    files: { a: `one\n${filler}two\n` },
    scripts: { lead: [edit(pair('one', '1'), pair('two', '2')), edit(pair('six', '6'), pair('ten', '10'))] },
    approver: ({ detail }) => details.push(detail) > 0,
  })

  await team.run('Go')

  expect(details).toEqual([
    expect.stringMatching(/-one\n\+1\n[^]*@@ line 39 @@[^]*-two\n\+2$/),
    expect.stringMatching(/-six\n-ten\n[^]*\+6\n\+10/),
  ])
  expect(team.read('a')).toBe(`1\n${filler}2\n`)
})
