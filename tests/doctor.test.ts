import { expect, test } from 'vitest'
import { createProject } from './support/project.js'

test("a check's warning is a note, and fails nothing", async () => {
  const run = `(signal, warn) => { warn('Nearly full'); return 'Writable' }`
  const project = await createProject({
    plugins: [`{ name: 'mine', apply: (swarm) => swarm.checks.add({ name: 'disk', run: ${run} }) }`],
  })

  const { exitCode, stdout } = await project.swarm('doctor')

  expect(exitCode).toBe(0)
  expect(stdout).toMatch(/^ok +disk +Writable\nnote +disk +Nearly full$/m)
})

test('a setup or verify whose program is missing is a problem', async () => {
  const project = await createProject({
    plugins: ["p.worktrees({ setup: 'no-such-tool sync' })", "p.taskList({ verify: 'node --test' })"],
  })

  const { exitCode, stdout } = await project.swarm('doctor')

  expect(exitCode).toBe(1)
  expect(stdout).toMatch(/^problem +setup +`no-such-tool sync` needs no-such-tool/m)
  expect(stdout).toMatch(/^ok +verify +node is installed/m)
})
