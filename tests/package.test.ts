import fs from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { createProject, REPO, scratch } from './support/project.js'

test('the tarball runs a team outside the checkout with only its dependencies, and types a plugin', async () => {
  const project = await createProject({ files: { 'package.json': '{ "type": "module" }' } })
  const packed = scratch()
  const installed = project.path('node_modules/swarmup')
  // A copy without scripts, since packing runs `prepare`, which would rebuild under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(join(REPO, 'package.json'), 'utf8'))
  fs.writeFileSync(join(packed, 'package.json'), JSON.stringify(manifest))
  fs.cpSync(join(REPO, 'dist'), join(packed, 'dist'), { recursive: true })
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: packed })
  fs.mkdirSync(installed, { recursive: true })
  await execa('tar', ['xzf', join(packed, tarball), '--strip-components=1', '-C', installed])
  for (const name of Object.keys(manifest.dependencies)) {
    fs.mkdirSync(join(project.path('node_modules'), name, '..'), { recursive: true })
    fs.symlinkSync(join(REPO, 'node_modules', name), join(project.path('node_modules'), name))
  }
  project.write(
    'plugin.ts',
    `import type { Plugin } from 'swarmup'
    import 'swarmup/plugins'
    import 'swarmup/testing'
    export const plugin: Plugin = { name: 'a', apply: (swarm) => swarm.hooks.onPermissionRequest.tap('a', (request) => void request.pathz) }`,
  )

  const ran = await execa(process.execPath, [join(installed, manifest.bin.swarm), 'up', 'Go'], {
    cwd: project.dir,
    env: project.env,
    extendEnv: false,
  })
  const typed = await execa(
    join(REPO, 'node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--module', 'nodenext', 'plugin.ts'],
    { cwd: project.dir, reject: false },
  )

  expect(ran.stdout).toContain('Done.')
  expect(typed.stdout.split('\n')).toEqual([expect.stringContaining("Did you mean 'paths'?")])
})

test('the demo mends the example’s test with no terminal, says what is scripted, and leaves the clone alone', async () => {
  const top = scratch()
  const env = { PATH: process.env.PATH, HOME: top, TMPDIR: top }

  const { all } = await execa(process.execPath, ['scripts/demo.mjs'], { cwd: REPO, env, extendEnv: false, all: true })

  expect(all).toMatch(/The model is scripted.*its test passes.*Done\..*--model/s)
  expect(fs.readFileSync(join(REPO, 'examples/broken-cart/cart.mjs'), 'utf8')).not.toContain('quantity')
})
