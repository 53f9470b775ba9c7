import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withoutLogins } from './credentials.js'
import { withoutSecrets } from './environment.js'

test.for(
  'GITHUB_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD npm_config__authToken SSH_AUTH_SOCK stripeKey'.split(' '),
)('%s is withheld, unless it is allowed', (name) => {
  const env = { [name]: 'made-up' }
  expect([[], [name]].map((allowed) => withoutSecrets(env, allowed))).toEqual([{}, env])
})

test('ordinary variables pass, and URLs lose only their secrets', () => {
  const plain = { PWD: '/a', GIT_AUTHOR_NAME: 'test', KEYMAP: 'us', MAX_TOKENS: '500', REMOTE: 'ssh://git@host/a' }
  const urls = { DB: 'postgres://app:p@ss@db/app', INDEX: 'https://made-up@host/simple?token=x&page=2' }
  const pair = { GIT_CONFIG_KEY_0: 'http.extraheader', GIT_CONFIG_VALUE_0: 'made-up' }

  expect(withoutSecrets({ ...plain, ...urls, ...pair, ODD: `ghp_${'a'.repeat(36)}` }, [])).toEqual({
    ...plain,
    ...pair,
    GIT_CONFIG_VALUE_0: '',
    DB: 'postgres://app@db/app',
    INDEX: 'https://host/simple?token=&page=2',
  })
})

test('a password is gone from a file of settings, and the rest stays', () => {
  const shapes = [
    '//host/:_authToken=%',
    '_auth = %',
    'export API_KEY="%"',
    '  <password>%</password>',
    'url = https://me:%@host/',
  ]
  const password = fc.stringMatching(/^Z[a-z\d=+]{8,20}$/)
  fc.assert(
    fc.property(fc.constantFrom(...shapes), password, fc.constantFrom('\n', '\r\n'), (shape, secret, end) => {
      const kept = `@scope:registry=https://host/${end}always-auth=true${end}`
      const clean = withoutLogins(`${kept}${shape.replace('%', secret)}${end}`)
      expect([clean.startsWith(kept), clean.includes(secret)]).toEqual([true, false])
    }),
    { seed: 1 },
  )
})
