import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { permissionRules } from '../../../plugins/index.js'
import { carry, type Carried } from './index.js'
import { carriedMembers, carriedPlugins, describeCarried } from './write.js'

function carriedFrom(files: Record<string, string | Buffer>): Promise<Carried> {
  const dir = mkdtempSync(join(tmpdir(), 'carry-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), content)
  }
  return carry(dir, 'a/b')
}
const settings = (permissions: object) => ({ '.claude/settings.json': JSON.stringify({ permissions }, null, 2) })
const servers = (mcpServers: object) => ({ '.mcp.json': JSON.stringify({ mcpServers }, null, 2) })

test('a path covers the files that it covers in Claude Code', async () => {
  const { rules } = await carriedFrom(
    settings({
      allow: ['Edit(/docs/**)', 'Edit(src/**)', 'Edit(//opt/out/**)'],
      ask: ['Edit(vault/**)'],
      deny: ['Edit(/top.txt)', 'Edit(any.txt)'],
    }),
  )
  const team = await testTeam({ plugins: [permissionRules(rules)] })
  const wanted = {
    'docs/a': 'allow',
    'a/docs/a': 'ask',
    'src/a': 'allow',
    'a/src/a': 'ask',
    '/opt/out/a': 'allow',
    'opt/out/a': 'ask',
    'src/vault/a': 'ask',
    'top.txt': 'deny',
    'src/top.txt': 'allow',
    'src/any.txt': 'deny',
  }
  for (const [file_path, behavior] of Object.entries(wanted))
    expect(await team.check('Write', { file_path, content: '' }), file_path).toMatchObject({ behavior })
})

test.for<[string, unknown, string]>([
  ['deny', 'WebSearch', 'no such tool'],
  ['deny', 'Read(!a.env)', 'no exceptions'],
  ['deny', 'Bash(', 'not a rule'],
  ['deny', 'mcp__db__drop', 'No server "db"'],
  ['ask', 'SendMessage(a)', 'takes no pattern'],
  ['ask', null, 'is a string'],
  ['allow', 'Edit(*.{js,ts})', 'allow more'],
  ['allow', 'Unsandboxed(ls)', 'open the sandbox'],
  ['allow', 'Bash(psql postgres://me:hush42@db.example.com)', 'allow rule 1: It holds a credential'],
])('%s %j is listed, and the next rule is carried', async ([list, rule, reason]) => {
  const { rules, left } = await carriedFrom(settings({ [list]: [rule, 'Bash(ls)'] }))
  expect(Object.values(rules).flat()).toEqual(['Bash(ls)'])
  expect(left).toEqual([expect.stringContaining(reason)])
})

test('very wide allow rules are pointed out', async () => {
  const wide = ['Bash', 'Bash(*)', 'Bash(node:*)', 'Bash(npm exec*)', 'Edit(/**)', 'Read(~/**)', 'Read(//**)']
  const narrow = ['Bash(node)', 'Bash(npm test *)', 'Bash(git diff*)', 'Read(**)', 'Edit(src/**)']
  expect((await carriedFrom(settings({ allow: [...narrow, ...wide] }))).wide).toEqual(wide.with(4, 'Edit(./**)'))
})

test('secrets become variables, and settings stay', async () => {
  const carried = await carriedFrom(
    servers({
      a: {
        command: 'a',
        args: ['--token', 'hush', '--password=hush', 'pg://me:hush@db/a', '-e', 'KEY=hush', '--port', '80'],
        env: { API_KEY: 'hush', B: 'hush0123456789abcdef', PASS: '${PASS:-hush}', TOKEN: '${TOKEN}', LOG: 'debug' },
      },
      b: { url: 'https://example.com/?key=hush', headers: { Cookie: 'hush', Authorization: 'Bearer ${B}' } },
      c: { url: 'https://me:hush@example.com' },
    }),
  )
  const written = [...carriedPlugins(carried), ...describeCarried(carried)].join('\n')
  expect(written).not.toContain('hush')
  for (const kept of ["'--port', '80'", "TOKEN: '${TOKEN}', LOG: 'debug'", 'Bearer ${B}', "API_KEY: '${A_API_KEY}'"])
    expect(written).toContain(kept)
})

test('no text leaves its string or comment, and the offer runs once it is uncommented', async () => {
  const texts = ["'", '"', '\\', '`${a}`', '*/', '\n', '\r', '\u2028', '\u2029', '\u202e'].map((mark) => `a${mark}b`)
  const carried = await carriedFrom({
    ...servers({ 'my.db': { command: 'a', args: texts, env: Object.fromEntries(texts.map((text) => [text, text])) } }),
    ...settings({ deny: ['mcp__my_db__drop'] }),
    ".claude/agents/it's\n\u2028.md": '---\nname: Coder\n---\nReview.',
  })
  const code = `${carriedMembers(carried, false)}\n${carriedPlugins(carried).join('\n')}`
  const run = (text: string): unknown =>
    new Function('mcpTools', 'permissionRules', `return [${text}\n]`)(Object, Object)

  expect(run(code)).toEqual([])
  expect(run(code.replaceAll(/^ *\/\/ (?!From)/gm, ''))).toMatchObject([
    { name: 'coder-3', roleFile: ".claude/agents/it's\n\u2028.md" },
    { servers: { my_db: { args: texts } } },
    { deny: ['mcp__my_db__drop'] },
  ])
})

const FILES = {
  '.claude/settings.json': '{\n  // Ours.\n  "permissions": { "deny": ["Read(//é/**/*.key)", /* , */], },\n}',
  ...servers({ a: { command: 'a' } }),
  '.claude/agents/a.md': '---\nname: reviewer\n---\nReview.',
}

test.for(['utf8', 'utf16le', 'utf16be'])('files saved on Windows as %s give the same', async (encoding) => {
  const save = (text: string): Buffer => {
    const bytes = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, encoding === 'utf8' ? 'utf8' : 'utf16le')
    return encoding === 'utf16be' ? bytes.swap16() : bytes
  }
  const clean = await carriedFrom(FILES)
  expect(clean).toMatchObject({ left: [], rules: { deny: ['Read(//é/**/*.key)'] }, roles: [{ name: 'reviewer' }] })
  expect(
    await carriedFrom(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, save(text)]))),
  ).toEqual(clean)
})

test.for(Object.keys(FILES))('a broken %s is named and not quoted, and the others are used', async (path) => {
  const { left, rules, servers, roles } = await carriedFrom({ ...FILES, [path]: '---\nhush' })
  expect(left).toEqual([expect.stringContaining(`${path}: `)])
  expect(left.join()).not.toContain('hush')
  expect([...rules.deny, ...servers, ...roles]).toHaveLength(2)
})

test('a server that a team would refuse is listed', async () => {
  const carried = await carriedFrom(servers({ a__b: { command: 'a' }, b: {}, c: { command: 'c' } }))
  expect(carried.servers.map(({ name }) => name)).toEqual(['c'])
  expect(carried.left).toEqual([expect.stringContaining('a__b: Name a server'), expect.stringContaining('b: command')])
})
