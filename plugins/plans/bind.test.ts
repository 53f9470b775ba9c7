import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { bind } from './bind.js'

const cwd = '/work/[1] (new)'

test.each([
  ['app/[id]/**', `${cwd}/app/[id]/a`, 'allow'],
  ['app/[id]/**', `${cwd}/app/i/a`, 'ask'],
  ['app/(admin)/[...slug]/', `${cwd}/app/(admin)/[...slug]/a`, 'allow'],
  ['caf\u00e9/*.[jt]s', `${cwd}/cafe\u0301/a.ts`, 'allow'],
  ['**', '/work/a', 'ask'],
  ['../a', '/work/a', 'allow'],
  ['~/a', '/work/me/a', 'allow'],
])('a plan that declares %s, on an edit of %s, gives %s', (glob, path, behavior) => {
  const system = { fs: memfs().fs, env: { HOME: '/work/me' } }
  const request = { access: 'edit', paths: [path], cwd, roots: { write: ['/work'] }, mode: 'default' }

  expect(bind(system, { paths: [glob], grants: true }, request)).toMatchObject({ behavior })
})
