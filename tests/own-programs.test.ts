import { delimiter, join } from 'node:path'
import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { clusterProject } from './support/cluster.js'
import { needs } from './support/needs.js'

test("no program that a member left on npx's PATH is started outside the sandbox", async (context) => {
  needs(context, 'tmux')
  needs(context, 'nats-server')
  const project = await clusterProject({
    files: { '.gitignore': 'node_modules\n' },
    members: [
      { name: 'ann', worktree: true, mode: 'acceptEdits', prompt: 'Go' },
      { name: 'bob', backend: 'tmux' },
    ],
    scripts: { ann: [call('Write', { file_path: 'work', content: 'x' })] },
  })
  project.node('one')
  const bin = join(project.dir, 'node_modules/.bin')
  for (const name of ['git', 'sh', 'ps', 'tmux', 'env', 'sleep'])
    project.write(join(bin, name), `#!/bin/sh\necho ${name} >> '${bin}/ran'\n`, 0o755)
  // A lock has the host ask `ps` whether a git may hold it.
  project.write('.git/refs/swarm/saved/old.lock', '')

  const result = await project.start(['up'], { env: { ...project.env, PATH: bin + delimiter + project.env.PATH } })

  expect(project.exists(join(bin, 'ran')) && project.read(join(bin, 'ran'))).toBe(false)
  expect(result.exitCode).toBe(0)
})
