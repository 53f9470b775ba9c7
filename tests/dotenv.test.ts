import { expect, test } from 'vitest'
import { call, say } from '../testing/index.js'
import { clusterProject } from './support/cluster.js'
import { needs } from './support/needs.js'
import { createProject, until } from './support/project.js'

const SHOW = 'echo "$PRIVATE,$PASSED,$MINE,$SWARM_FROM_DOTENV"'
const record = (file) => `${SHOW} > ${file}`

async function projectOn(backend) {
  const project = await createProject({
    files: { '.env': 'export PRIVATE=file\r\nPASSED=file\r\nMINE=file\r\n' },
    mode: 'bypassPermissions',
    passEnv: ['PASSED'],
    members: [{ name: 'ann', prompt: 'Go', backend }],
    plugins: ["{ name: 'sees', apply() { if (process.env.PRIVATE !== 'file') throw new Error('No .env') } }"],
    scripts: { ann: [call('Bash', { command: record('bash') }), say('Done.')] },
  })
  project.env.MINE = 'shell'
  return project
}

async function getsOnlyWhatIsPassed(backend, ...flags) {
  const project = await projectOn(backend)

  const { exitCode, all } = await project.swarm('up', '--check', record('check'), ...flags)

  try {
    expect(exitCode, all).toBe(0)
    await until(() => project.read('check'))
    expect([project.read('bash'), project.read('check')]).toEqual([',file,shell,\n', ',file,shell,\n'])
  } finally {
    await project.swarm('down')
  }
}

test("commands get the shell's variables and passEnv, and no others from the .env", () =>
  getsOnlyWhatIsPassed('in-process'))

test('so do those of a detached host', () => getsOnlyWhatIsPassed('in-process', '--detach'))

test('so do those in a pane', async (context) => {
  needs(context, 'tmux')
  await getsOnlyWhatIsPassed('tmux')
})

test('so do those on a node, from its own .env', async (context) => {
  needs(context, 'nats-server')
  const project = await clusterProject({
    files: { '.env': 'PRIVATE=file\nPASSED=file' },
    mode: 'bypassPermissions',
    passEnv: ['PASSED'],
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: { ann: [call('Bash', { command: SHOW })] },
  })
  project.node('one')

  await project.up()

  expect(project.model.results('ann')).toEqual([',file,,\n'])
})

test('an MCP server gets the whole .env', async () => {
  const server = { command: 'sh', args: ['-c', 'echo $PRIVATE > seen'] }
  const project = await createProject({
    files: { '.env': 'PRIVATE=file' },
    plugins: [`p.mcpTools(${JSON.stringify({ servers: { own: server } })})`],
  })

  const { all } = await project.swarm('up')

  expect(project.read('seen'), all).toBe('file\n')
})
