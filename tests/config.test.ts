import fs from 'node:fs'
import { expect, test } from 'vitest'
import { createProject } from './support/project.js'

const team = { name: 'crew', model: 'ollama/any', members: [{ name: 'ann', prompt: 'Go', role: 'ONE\nTWO' }] }
const literal = JSON.stringify(team, null, 2)
const FORMATS = {
  'swarm.config.ts': `import { defineConfig } from 'swarmup'\nimport { z } from 'zod'\nimport { team } from './parts/team'\nexport default defineConfig(z.any().parse(await team))`,
  'swarm.config.js': `module.exports = ${literal}`,
  'swarm.config.mjs': `import { defineConfig } from 'swarmup'\nexport default defineConfig(${literal})`,
  'swarm.config.json': literal,
  'swarm.config.yaml':
    'name: crew\nmodel: ollama/any\nmembers:\n  - name: ann\n    prompt: Go\n    role: |-\n      ONE\n      TWO\n',
  'package.json': `{ "swarm": ${literal} }`,
}
const onWindows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`

async function projectWith(files) {
  const project = await createProject()
  fs.rmSync(project.path('swarm.config.ts'))
  for (const [name, text] of Object.entries(files)) project.write(name, text)
  return project
}

test.each(Object.entries(FORMATS))('%s, as Windows saves it, is found from a nested package', async (name, text) => {
  const project = await projectWith({
    [name]: onWindows(text),
    'parts/team.ts': onWindows(`export const team: object = ${literal}`),
    'app/package.json': onWindows('{}'),
  })
  project.write('.env', onWindows(`OLLAMA_HOST=${project.model.url}\n# the model\n`))

  const { exitCode, all } = await project.start(['up'], { cwd: project.path('app') })

  expect(exitCode, all).toBe(0)
  expect(project.model.requests('ann')[0].instructions).toContain(`${project.dir}.\n\n# Your role\nONE\nTWO`)
})

test.each([
  ['no config', {}, /No swarm.config.ts.*swarm init/],
  ['a syntax error', { 'swarm.config.ts': 'export default {\n  name: "a"\n  model: 1 }' }, /swarm.config.ts.*3:2/s],
  ['a missing import', { 'swarm.config.ts': 'import "./gone"\nexport default {}' }, /Cannot find module '.\/gone'/],
  ['no export', { 'swarm.config.ts': 'const config = {}' }, /exports nothing/],
  ['broken JSON', { 'swarm.config.json': '{ "name": }' }, /swarm.config.json could not be loaded/],
  [
    'two wrong keys',
    { 'swarm.config.yaml': 'modell: a/b\nmembers: [{ name: a b }]' },
    /members\[0\].name.*Did you mean "model"/s,
  ],
  ['no model', { 'swarm.config.json': '{ "name": "a" }' }, /lead: No model is set/],
  [
    'wrong plugin options',
    {
      'swarm.config.ts':
        'import { modelAgent } from "swarmup/plugins"\nexport default { plugins: [modelAgent({ provider: {} })] }',
    },
    /Did you mean "providers"/,
  ],
])('%s exits 2, with the cause and no stack trace, and writes nothing', async (_, files, cause) => {
  const project = await projectWith(files)

  const { exitCode, stderr } = await project.swarm('up', 'Go')

  expect([exitCode, project.exists(project.env.SWARM_HOME)]).toEqual([2, false])
  expect(stderr).toMatch(cause)
  expect(stderr).not.toMatch(/\n\s+at /)
})

test('the files that a config imports are known, of whatever kind', async () => {
  const project = await projectWith({
    'swarm.config.ts': `import './a.mjs'\nimport './c.cjs'\nexport default { plugins: [{ name: 'x', apply: (swarm) => swarm.commands.add({ name: 'files', run: () => console.log(swarm.options.configFiles.join('\\n')) }) }] }`,
    'a.mjs': 'import "./b.mjs"',
    'b.mjs': 'export {}',
    'c.cjs': 'require("./d.json")',
    'd.json': '{}',
  })

  const { stdout } = await project.swarm('files')

  expect(stdout.split('\n').toSorted()).toEqual(
    ['.env', 'a.mjs', 'b.mjs', 'c.cjs', 'd.json', 'swarm.config.ts'].map(project.path),
  )
})
