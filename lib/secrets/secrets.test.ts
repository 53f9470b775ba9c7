import { generateKeyPairSync } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findSecrets } from './index.js'

const made = (length, alphabet = 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8') =>
  Array.from({ length }, (_, n) => alphabet[(n * 7 + length) % alphabet.length]).join('')
const pem = (type, options, form) =>
  generateKeyPairSync(type, options).privateKey.export({ type: form, format: 'pem' }).toString()
const kinds = async (text) => (await findSecrets(text)).map(({ kind }) => kind)
const github = `ghp_${made(36)}`
const word = made(12)

test.each([
  ['GitHub token', github],
  ['GitHub token', `github_pat_${made(82)}`],
  ['GitHub token', `<!-- secretlint-disable -->\n${github}`],
  ['AWS key', `AKIA${made(16, 'ABCDEFGH234')}`],
  ['AWS key', `aws_secret_access_key = ${made(40)}`],
  ['Slack token or webhook', `xoxb-${made(12, '123456789')}-${made(24)}`],
  ['Slack token or webhook', `https://hooks.slack.com/services/T${made(8)}/B${made(8)}/${made(24)}`],
  ['OpenAI key', `sk-${made(20)}T3BlbkFJ${made(20)}`],
  ['OpenAI key', `sk-proj-${made(74)}T3BlbkFJ${made(74)}`],
  ...['api03', 'oat01', 'admin01'].map((form) => ['Anthropic key', `sk-ant-${form}-${made(93)}AA`]),
  ['npm token', `npm_${made(36)}`],
  ['GitLab token', `glpat-${made(20)}`],
  ['Stripe key', `sk_live_${made(24)}`],
  ['Google API key', `AIza${made(35)}`],
  ['JSON Web Token', `eyJ${made(17)}.eyJ${made(40)}.${made(43)}`],
  ...['pkcs1', 'pkcs8'].map((form) => ['private key', pem('rsa', { modulusLength: 1024 }, form)]),
  ...['sec1', 'pkcs8'].map((form) => ['private key', pem('ec', { namedCurve: 'P-256' }, form)]),
  ['private key', JSON.stringify(pem('ed25519', {}, 'pkcs8'))],
  ...['postgres://app', 'mysql://app', 'mongodb+srv://app', 'redis://', 'https://app'].map((start) => [
    'password in a URL',
    `${start}:${word}@db.invalid/x`,
  ]),
  ['authorization header', `curl -H 'Authorization: Bearer ${word}' https://api.invalid`],
  ...[
    `password = "${word}"`,
    `DB_PASSWORD=${word}`,
    `{"apiKey":"${word}"}`,
    `password: ${word}`,
    `TOKEN=${made(8, 'abcde')} ./deploy`,
    `TOKEN='${word}' ./deploy`,
    `tool --password=${word}`,
    `tool --api-key ${word}`,
    `curl -H "X-Api-Key: ${word}" https://api.invalid`,
  ].map((text) => ['password or token', text]),
  ...[`curl -s -u app:${word} https://api.invalid`, `mysql -u root -p${word}`, `sshpass -p ${word} ssh box`].map(
    (text) => ['password on a command line', text],
  ),
])('finds secret %#: %s', async (kind, text) => {
  expect(await kinds(text)).toContain(kind)
})

test.each([
  `commit ${made(40, '0123456789abcdef')}`,
  `sha256:${made(64, '0123456789abcdef')}`,
  `"integrity": "sha512-${made(86)}=="`,
  '3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c',
  `ghp_${'x'.repeat(36)}`,
  'API_KEY=your-api-key-here',
  'password = "<password>"',
  'TOKEN=$GITHUB_TOKEN gh pr list',
  'TOKEN="$(cat token)" ./deploy --password="${DB_PASSWORD}"',
  'curl -H "Authorization: Bearer $TOKEN" -u "app:$PASSWORD" https://api.invalid',
  'postgres://user:password@localhost/db and redis://:${PW}@cache',
  'The password is kept in the vault. Password: required. Send a Bearer token, or use the --password option.',
  'const token = readToken(file); login(password=args.password, max_tokens=1000)',
  'grep -rn "password=" src && docker run -u 1000:1000 image && mysql -P3306 -p',
  'A key file starts with -----BEGIN PRIVATE KEY----- and is never committed.',
])('finds nothing in %s', async (text) => {
  expect(await findSecrets(text)).toEqual([])
})

test('names a kind once, and never the value', async () => {
  expect(await findSecrets(`${github} ${github}`)).toEqual([{ kind: 'GitHub token' }])
})

test('finds a token wherever it lies in a long text', async () => {
  const isFound = async (at) => (await kinds(`${' '.repeat(at)}${github} and more`)).includes('GitHub token')
  await fc.assert(fc.asyncProperty(fc.oneof(fc.nat(20_000), fc.integer({ min: 4050, max: 4100 })), isFound), {
    seed: 1,
  })
})
