import fc from 'fast-check'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { applyEdit } from './apply-edit.js'

async function play(files, ...steps) {
  const team = await testTeam({
    files,
    mode: 'acceptEdits',
    scripts: { lead: steps.map((step) => (typeof step === 'function' ? () => step(team) : step)) },
  })
  await team.run('Go')
  return { ...team, results: team.model.results('lead') }
}

test('Read pages a long file, and names what it can not read', async () => {
  const long = Array.from({ length: 5000 }, (_, n) => `line ${n + 1} of it`).join('\n')
  const paths = ['long', 'gone', 'dir', 'binary']
  const { results } = await play(
    { long, 'dir/a': '', binary: 'a\0b' },
    ...paths.map((file_path) => call('Read', { file_path })),
    call('Read', { file_path: 'long', offset: 4999, limit: 1 }),
  )

  expect(results).toEqual(
    [
      /^line 1 .*Go on with offset \d+\.\]$/s,
      /does not exist/,
      /is a folder/,
      /not UTF-8/,
      /^line 4999 of it\n\[Lines 4999 to 4999 of 5000/,
    ].map((pattern) => expect.stringMatching(pattern)),
  )
})

test('Edit keeps line ends and the byte-order mark, and takes `$&` as text', async () => {
  const team = await play(
    { a: '\ufeffone\r\ntwo\r\nthree\nfour' },
    call('Edit', { file_path: 'a', old_string: 'one\ntwo', new_string: '$&\n2\n2b' }),
  )

  expect(team.read('a')).toBe('\ufeff$&\r\n2\r\n2b\r\nthree\nfour')
})

test('an edit of a Windows file gives what the same edit of a Unix file does', () => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', '\n'), minLength, maxLength: 6 })
  fc.assert(
    fc.property(text(0), text(1), text(0), text(0), (before, old_string, after, new_string) => {
      const unix = `${before}${old_string}${after}\n`
      const edited = applyEdit(unix.replaceAll('\n', '\r\n'), { old_string, new_string, replace_all: true }).text
      expect(edited).toBe(unix.split(old_string).join(new_string).replaceAll('\n', '\r\n'))
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('Edit changes nothing if the text is missing or ambiguous', async () => {
  const team = await play(
    { a: 'x x' },
    ...['y', 'x'].map((old_string) => call('Edit', { file_path: 'a', old_string, new_string: 'z' })),
  )

  expect([team.read('a'), ...team.results]).toEqual([
    'x x',
    expect.stringContaining('is not in a'),
    expect.stringContaining('2 times'),
  ])
})

test('Write makes folders, and does not replace a file that changed since it was read', async () => {
  const team = await play(
    { a: 'old' },
    call('Write', { file_path: 'new/deep/b', content: 'b' }),
    call('Read', { file_path: 'a' }),
    ({ fs }) => {
      fs.writeFileSync('/project/a', 'a person’s work')
      return call('Write', { file_path: 'a', content: 'mine' })
    },
  )

  expect([team.read('new/deep/b'), team.read('a'), team.results[2]]).toEqual([
    'b',
    'a person’s work',
    expect.stringContaining('has changed'),
  ])
})

test('Glob and Grep respect nested .gitignore files, follow no link, and ask before leaving the workspace', async () => {
  const files = {
    '.git/config': 'hit',
    '.gitignore': '\ufeff*.log\r\nbuild/\r\n',
    'a.ts': 'miss\r\nhit\r\n',
    'a.log': 'hit',
    'build/b.ts': 'hit',
    'src/.gitignore': '!keep.log\n/local.ts',
    'src/keep.log': 'HIT',
    'src/local.ts': 'hit',
    'src/x.log': 'hit',
    '/outside/c.ts': 'hit',
  }
  const { results } = await play(
    files,
    ({ fs }) => {
      fs.symlinkSync('/outside', '/project/link')
      return call('Glob', { pattern: '**/*.ts' })
    },
    call('Grep', { pattern: '(?i)hit' }),
    call('Glob', { pattern: 'src/*.log' }),
    call('Glob', { pattern: 'build/*' }),
    call('Glob', { pattern: '../outside/*' }),
    call('Grep', { pattern: 'hit', path: 'link' }),
  )

  expect(results).toEqual([
    'a.ts',
    'a.ts:2:hit\nsrc/keep.log:1:HIT',
    'src/keep.log',
    'build/b.ts',
    expect.stringContaining('Not allowed'),
    expect.stringContaining('Not allowed'),
  ])
})

test('a pattern that is wrong, or would take for ever, is an error result', async () => {
  const { results } = await play(
    { a: `${'a'.repeat(80)}!` },
    call('Grep', { pattern: '(' }),
    call('Grep', { pattern: '^(a+)+$' }),
  )

  expect(results).toEqual([expect.stringContaining('Invalid regular expression'), expect.stringContaining('too slow')])
})

test('an edit is asked with its diff, and members are given AGENTS.md', async () => {
  const details = []
  const team = await testTeam({
    files: { a: 'one\ntwo\n', 'AGENTS.md': '\ufeffUse tabs.\r\nBe brief.\r\n' },
    scripts: { lead: [call('Edit', { file_path: 'a', old_string: 'two', new_string: '2' })] },
    approver: ({ detail }) => details.push(detail) > 0,
  })

  await team.run('Go')

  expect(details).toEqual(['--- a\n@@ line 1 @@\n one\n-two\n+2'])
  expect(team.model.requests('lead')[0].instructions).toContain('AGENTS.md\nUse tabs.\nBe brief.')
})

test('a guessed path is answered with the likely file, and an edit with the lines as they now are', async () => {
  const { results } = await play(
    { 'src/cart.js': 'one\nsum + cents\nthree\n' },
    call('Read', { file_path: '/project/shop/src/cart.js' }),
    call('Edit', { file_path: 'src/cart.js', old: 'cents' }),
    call('Edit', { file_path: 'src/cart.js', old_string: 'cents', new_string: 'cents * n' }),
  )

  expect(results[0]).toContain('Did you mean "src/cart.js"?')
  expect(results[1]).toContain('It takes file_path, old_string (optional), new_string (optional), replace_all')
  expect(results[2]).toMatch(/It now reads:\nsum \+ cents \* n$/)
})

test('a number is not taken for a path', async () => {
  const lead = [call('Write', { path: 7, content: 'a' })]
  const team = await testTeam({ mode: 'acceptEdits', scripts: { lead } })

  await team.run('Go')

  expect(team.model.results('lead')).toEqual([expect.stringMatching(/^Wrong arguments for Write.*file_path/)])
})
