import fs from 'node:fs'
import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { needs } from '../../tests/support/needs.js'
import { createProject } from '../../tests/support/project.js'

test("npm installs unasked from a listed registry on the host's loopback, and no other port is open", async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'curl', 'git', 'npm', 'tar')
  const unlisted = await serve((_request, response) => response.end('UNLISTED'))
  const registry = await serve((request, response) => {
    if (request.url === '/dep.tgz') return response.end(fs.readFileSync(project.path('../dep.tgz')))
    const version = { name: 'dep', version: '1.0.0', dist: { tarball: `${registry}/dep.tgz` } }
    return response.end(JSON.stringify({ name: 'dep', versions: { '1.0.0': version } }))
  })
  const project = await createProject({
    files: {
      'package.json': '{ "dependencies": { "dep": "1.0.0" } }',
      '../home/.npmrc': `registry=${registry}\naudit=false\n`,
      '../package/package.json': '{ "name": "dep", "version": "1.0.0" }',
      '../package/index.js': 'module.exports = 42',
    },
    lead: { mode: 'acceptEdits' },
    plugins: [`p.sandbox({ autoAllow: true, allowDomains: ['${new URL(registry).host}'] })`],
    scripts: {
      lead: [
        'npm install',
        `mv node_modules first && npm ci --offline --silent && node -p "require('dep')"`,
        `curl -sS ${unlisted}`,
      ].map((command) => call('Bash', { command })),
    },
  })
  project.run('tar', '-czf', '../dep.tgz', '-C', '..', 'package')
  project.commit()

  const { denied } = await project.up('Go')

  const [installed, fromCache, other] = project.model.results('lead')
  expect(denied).toEqual([])
  expect(installed).toContain('added 1 package')
  expect(fromCache.trim()).toBe('42')
  expect(other).toContain('Failed to connect')
  expect(fs.readdirSync(project.env.HOME)).not.toContain('.npm')
})
