import { join } from 'node:path'
import { execa } from 'execa'
import { backendContract } from 'swarmup/testing'
import { test } from 'vitest'
import { CLUSTER_KEY, freePort, startBroker } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'

async function prepare({ dir, scratch, env, bin }) {
  const port = await freePort()
  await startBroker(scratch, port)
  Object.assign(env, { SWARM_CLUSTER_KEY: CLUSTER_KEY, NATS_URL: `127.0.0.1:${port}` })
  await execa('git', ['clone', '-q', dir, join(scratch, 'clone')])
  const node = execa(process.execPath, [bin, 'node'], {
    cwd: join(scratch, 'clone'),
    env,
    extendEnv: false,
    reject: false,
  })
  return () => {
    node.kill()
    return node
  }
}

const plugins = join(import.meta.dirname, '../../tests/support/nats-plugins.ts')
for (const { name, run } of backendContract({ backend: 'nats', plugins, prepare, sandbox: true }))
  test(name, async (context) => {
    needs(context, 'git', 'nats-server', ...(name.includes('sandbox') ? ['bwrap', 'socat', 'rg', 'curl'] : []))
    await run()
  })
