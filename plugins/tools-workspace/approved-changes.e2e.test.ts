import fs from 'node:fs'
import { join } from 'node:path'
import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { clusterProject } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const firstRequest = (project) => until(async () => (await project.json('approvals'))[0])

test("a remote member's Write is shown against the node's file, and spares a line typed there meanwhile", async (context) => {
  needs(context, 'git', 'nats-server')
  const project = await clusterProject({
    files: { a: 'one\n' },
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: { ann: [call('Write', { file_path: 'a', content: 'two\n' })] },
  })
  const cwd = project.clone('far')
  fs.writeFileSync(join(cwd, 'a'), 'far\n')
  project.start(['up', '--stay', '--approvals', 'wait'])
  project.node('far', { cwd })
  const { id, detail } = await firstRequest(project)

  fs.appendFileSync(join(cwd, 'a'), 'typed\n')
  await project.swarm('approve', id)

  expect(detail).toContain('\n-far\n+two')
  expect(await until(() => project.model.results('ann')[0])).toContain('has changed since the approval')
  expect(fs.readFileSync(join(cwd, 'a'), 'utf8')).toBe('far\ntyped\n')
})

test("an ACP agent's approved edit is refused if the file changed during the wait", async () => {
  const project = await createProject({ files: { a: 'one\n' }, members: [{ name: 'guest', prompt: 'Go' }] })
  const edit = { kind: 'edit', content: [{ type: 'diff', path: 'a', oldText: 'one\n', newText: 'two\n' }] }
  const args = [join(import.meta.dirname, '../../tests/support/acp-agent.mjs'), 'asks', JSON.stringify([edit, edit])]
  const agent = `agent: p.acpAgent(${JSON.stringify({ command: process.execPath, args })})`
  project.write('swarm.config.ts', project.read('swarm.config.ts').replace('"name":"guest"', `$&, ${agent}`))
  project.start(['up', '--stay', '--approvals', 'wait'])
  const { id } = await firstRequest(project)

  project.write('a', 'one\ntyped\n')
  await project.swarm('approve', id)
  await project.swarm('approve', (await firstRequest(project)).id)

  await until(() => project.model.told('lead').includes('_once'))
  expect(project.model.told('lead')).toContain('reject_once allow_once')
})
