import { generateKeyPairSync } from 'node:crypto'
import fc from 'fast-check'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { maskSecrets } from '../index.js'

const TOKEN = `ghp_${'aB3dE5gH7'.repeat(4)}`
const WORD = 'tr0ub4dor-x9'
const PEM = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' })
const KEY_LINES = PEM.split('\n').slice(1, -2)
const FILE = `token = ${TOKEN}\nDB_PASSWORD=${WORD}\n${PEM}port = 3000\n`
const VALUES = [TOKEN, WORD, ...KEY_LINES.filter((line) => line.length > 8).map((line) => line.replace(/^\++/, ''))]

const teamOf = (more = {}) =>
  testTeam({ mode: 'bypassPermissions', plugins: [maskSecrets()], files: { a: FILE }, ...more })
const read = (more = {}) => call('Read', { file_path: 'a', ...more })
const edit = (old_string, new_string, more = {}) => call('Edit', { file_path: 'a', old_string, new_string, ...more })

function leaks(team) {
  const stored = team.fs
    .readdirSync('/swarm', { recursive: true })
    .map((name) => (name.startsWith('/') ? name : `/swarm/${name}`))
    .filter((path) => team.fs.statSync(path).isFile())
    .map((path) => team.fs.readFileSync(path, 'utf8'))
  expect(stored.length).toBeGreaterThan(2)
  const all = JSON.stringify([stored, team.events, team.model.requests('lead')])
  return VALUES.filter((value) => all.includes(value))
}

async function play(steps, more = {}) {
  const first = await teamOf(more)
  const shown = first.secrets.redact(first.read('a'))
  const team = await first.restart({ scripts: { lead: steps(shown) } })
  expect((await team.run(`Use ${TOKEN}`)).status).toBe('done')
  return { ...team, shown, results: team.model.results('lead') }
}

test('no credential reaches a model, a stored file or an event', async () => {
  const team = await play(
    () => [
      read(),
      read({ offset: 6, limit: 2 }),
      call('Grep', { pattern: '.', output_mode: 'content' }),
      call('Grep', { pattern: '\\w{30,}', output_mode: 'content', '-o': true }),
      call('Bash', { command: `show ${TOKEN}` }),
      call('TaskCreate', { subject: `Rotate ${TOKEN}`, description: FILE }),
      call('TaskUpdate', { taskId: '1', status: 'deleted' }),
      edit('port = 3001', 'x'),
      say(`It is ${TOKEN}`),
    ],
    { commands: { [`show ${TOKEN}`]: `${'x '.repeat(7240)}${FILE.repeat(40)}` } },
  )
  expect(team.results[0]).toBe(team.shown)
  expect(team.results[4]).toContain('are cut here')
  expect(leaks(team)).toEqual([])
})

test.each([FILE, `\ufeff${FILE.replaceAll('\n', '\r\n')}`])(
  'a file keeps its values after a restart: %#',
  async (a) => {
    const team = await play(
      (shown) => [
        call('Write', { file_path: 'a', content: shown.replace('3000', '4000').replaceAll('\r', '') }),
        call('Edit', {
          file_path: 'a',
          edits: [
            { old_string: shown.match(/token = \S+/)[0], new_string: shown.match(/token = \S+/)[0].replace('t', 'T') },
            { old_string: 'gH7', new_string: '', replace_all: true },
          ],
        }),
        edit(shown.match(/DB_\S+/)[0], `MY_${shown.match(/DB_\S+/)[0]}`),
      ],
      { files: { a }, mode: 'default', approver: () => true },
    )
    expect(team.results[1]).toContain('Edit 2 of 2 failed')
    expect(team.read('a')).toBe(a.replace('3000', '4000').replace('DB_', 'MY_DB_'))
    expect(leaks(team)).toEqual([])
  },
)

test('a mark is turned back nowhere else, and no value is lost or laid open', async () => {
  const team = await play((shown) => [
    call('Write', { file_path: 'b', content: shown }),
    call('Bash', { command: `echo ${shown.split('\n')[0]}` }),
    call('Write', { file_path: 'a', content: shown.replace(/masked-\w+/, 'masked-000000000000') }),
    edit('DB_PASSWORD=', 'see '),
  ])
  expect([team.read('a'), team.read('b')]).toEqual([FILE, team.shown])
  expect(team.ran.join()).toContain('[masked-')
  expect(team.results[0]).toContain('use cp or mv')
  expect(team.results[2]).toContain('would be lost')
  expect(team.results[3]).toContain('would not be recognised')
})

test('another home gives another mark', async () => {
  expect((await teamOf()).secrets.redact(TOKEN)).not.toBe((await teamOf()).secrets.redact(TOKEN))
})

test('chunks and JSON change nothing in what is masked', async () => {
  const { secrets } = await teamOf()
  const lines = [
    TOKEN,
    `password: ${WORD}`,
    `"apiKey":\t"${WORD}"`,
    `redis://:${WORD}@db`,
    PEM,
    JSON.stringify(PEM),
    'é 😀',
  ]
  const texts = fc.array(fc.constantFrom(...lines), { maxLength: 6 }).map((parts) => parts.join('\n'))
  const check = (text, size) => {
    const whole = secrets.redact(text)
    let streamed = ''
    const stream = secrets.stream((piece) => (streamed += piece))
    for (let at = 0; at < text.length; at += size) stream.write(text.slice(at, at + size))
    stream.flush()
    expect(VALUES.filter((value) => whole.includes(value))).toEqual([])
    expect([streamed, secrets.redact(whole)]).toEqual([whole, whole])
    expect(JSON.parse(secrets.redactJson(JSON.stringify({ text })))).toEqual({ text: whole })
  }
  fc.assert(fc.property(texts, fc.integer({ min: 1, max: 200 }), check), { seed: 1, numRuns: 60 })
})

test('hashes, prose, code and commands stay', async () => {
  const { secrets } = await teamOf()
  const text = `commit ${'3f2b8c1e7a'.repeat(4)} "integrity": "sha512-${'aB3dE5gH7'.repeat(9)}=="
The password is kept in the vault. Send a Bearer token. max_tokens=100000000 token: string
login(token=next_token, api_key=args.key) TOKEN=$GITHUB_TOKEN API_KEY=your-api-key-here
TOKEN="a1$(./run)" A key starts with -----BEGIN PRIVATE KEY----- and is never committed.`
  expect(secrets.redact(text)).toBe(text)
})

test.each([
  ['SECRET_KEY_BASE=', '3f9a1c07be52d4a86e10c7b9', ''],
  ['APP_KEY=', 'base64:q8Zr4Lm2Xv9Tb7/Wd3Ks6Hn1Yc5+Ja0=', ''],
  ['MAPS_KEY="', 'q8Zr4Lm2Xv9Tb7Wd3Ks6Hn1', '"'],
  ['AccountName=shop;AccountKey=', 'q8Zr4Lm2Xv9Tb7Wd3Ks6Hn1==', ';Protocol=https'],
  ['  <password>', 'q8Zr4Lm2Xv9', '</password>'],
  ['postgres://app:', 'q8Zr@4Lm2Xv9', '@db/x'],
  ['DB_PASSWORD=', 'q8Zr4L,m2Xv9Tb7', ''],
])('the whole value after %s is masked', async (before, value, after) => {
  const { secrets } = await teamOf()
  expect(secrets.redact(before + value + after).replace(/\[masked-\w+\]/, '…')).toBe(`${before}…${after}`)
})

test.each([
  'CACHE_KEY=users-by-id-2024-05-01',
  'PUBLIC_KEY=q8Zr4Lm2Xv9Tb7Wd3Ks6Hn1',
  '<password>${env.PW1}</password>',
])('%s is no credential', async (text) => {
  expect((await teamOf()).secrets.redact(text)).toBe(text)
})
