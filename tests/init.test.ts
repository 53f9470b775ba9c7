import fs from 'node:fs'
import { join } from 'node:path'
import { call } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { needs } from './support/needs.js'
import { createProject, REPO } from './support/project.js'

const files = {
  'package.json': JSON.stringify({ scripts: { build: 'echo built > out', test: 'test -f out', deploy: 'true' } }),
  '.gitignore': 'out\nnode_modules\n',
  'tsconfig.json': '{ "compilerOptions": { "noEmit": true, "lib": ["es5"], "types": [] } }',
}

async function bare(more) {
  const project = await createProject({ files, ...more })
  fs.rmSync(project.path('swarm.config.ts'))
  return project
}

test('without git, init allows the build, says what is missing, and passes the project’s tsc', async () => {
  const project = await bare()
  const decide = async (...words) => (await project.json('policy', 'check', ...words)).behavior

  expect((await project.swarm('init')).stdout).toContain('Run `git init`')

  expect(await Promise.all(['npm run build', 'npm run deploy'].map((line) => decide('Bash', line)))).toEqual([
    'allow',
    'ask',
  ])
  expect(await Promise.all(['.env', 'a/.env.local', '.env.example'].map((path) => decide('Read', path)))).toEqual([
    'deny',
    'deny',
    'allow',
  ])
  expect(project.run(join(REPO, 'node_modules/.bin/tsc'))).toMatchObject({ exitCode: 0, stdout: '' })
})

test('init names the registry’s host, none of its credentials, and a cap that the model can have', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'git')
  const project = await bare()
  project.commit()
  project.write(
    '../home/.npmrc',
    'registry=https://npm.example.com/hush/\n//npm.example.com/:_authToken=hush\n@a:registry=https://a.example.com\n',
  )

  const { all } = await project.swarm('init')

  expect(project.read('swarm.config.ts')).toContain("allowDomains: ['npm.example.com', 'a.example.com']")
  expect(project.read('swarm.config.ts')).toContain('maxCostUsd: 20')
  expect(project.read('swarm.config.ts') + all).not.toContain('hush')
})

test('from init, a team builds, tests and lands with nobody to ask', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'git')
  const project = await bare({
    scripts: {
      lead: [call('SendMessage', { to: 'coder', text: 'Make it.' })],
      coder: [call('Bash', { command: `node -e "fs.writeFileSync('made', 'yes')"` })],
    },
  })
  project.commit()
  // The sandbox treats /tmp apart, and a user's worktrees are not there.
  const state = (project.env.SWARM_HOME = fs.mkdtempSync('/var/tmp/swarm-'))
  onTestFinished(() => fs.rmSync(state, { recursive: true, force: true }))
  project.env.OLLAMA_HOST = project.model.url
  await project.swarm('init', '--model', 'ollama/any')

  const { all } = await project.swarm('up', 'Go')

  expect(project.git('show', 'swarm/project/all:made'), all).toBe('yes')
})
