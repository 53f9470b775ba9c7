import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { walk } from './index.js'

test('a walk leaves out what git does', async () => {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-walk-')))
  onTestFinished(() => fs.rmSync(top, { recursive: true }))
  const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (...args) => execFileSync('git', args, { cwd: top, env, encoding: 'utf8', stdio: 'pipe' })
  git('init')
  for (const file of ['a/a/b', 'a/b.c', 'a/i', 'b/a', 'b/b/a.c', 'b.c', '[id]/a', '(a)', '{a,b}', 'a ', '#a']) {
    fs.mkdirSync(dirname(join(top, file)), { recursive: true })
    fs.writeFileSync(join(top, file), '')
  }
  const name = fc.constantFrom(...'a,b,*,**,*.c,?,[id],[!a],\\[id],(a),a\\ ,\\#a,#a'.split(','), '{a,b}')
  const names = fc.array(name, { minLength: 1, maxLength: 3 }).map((each) => each.join('/'))
  const line = fc.tuple(fc.constantFrom('', '', '!', '/'), names, fc.constantFrom('', '', '/', ' '))
  const file = fc.array(line, { maxLength: 4 }).map((lines) => lines.map((each) => each.join('')).join('\n'))

  await fc.assert(
    fc.asyncProperty(file, file, async (outer, inner) => {
      fs.writeFileSync(join(top, '.gitignore'), outer)
      fs.writeFileSync(join(top, 'a/.gitignore'), inner)
      const found = []
      for await (const paths of walk(fs, top, {})) found.push(...paths.map((path) => relative(top, path)))
      const listed = git('ls-files', '-oz', '--exclude-standard').split('\0').filter(Boolean)
      expect(found.toSorted()).toEqual(listed.toSorted())
    }),
    { seed: 1, numRuns: 150 },
  )
})
