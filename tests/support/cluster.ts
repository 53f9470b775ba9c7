import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { execa } from 'execa'
import { onTestFinished } from 'vitest'
import { createProject, until } from './project.js'

export const CLUSTER_KEY = 'made-up-cluster-key-0123456789abcdef'

export async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** A real nats-server, once it is ready. */
export async function startBroker(folder, port, flags = ['-js']) {
  const broker = execa('nats-server', ['-a', '127.0.0.1', '-p', String(port), '-sd', join(folder, 'nats'), ...flags], {
    reject: false,
  })
  let log = ''
  broker.stderr.on('data', (chunk) => (log += chunk))
  onTestFinished(() => void broker.kill('SIGKILL'))
  await until(() => log.includes('Server is ready'))
  return {
    kill: async () => {
      broker.kill('SIGKILL')
      await broker
    },
  }
}

/** A committed project whose teammates run on nodes. `settings` is source text, added to those of natsBackend. */
export async function clusterProject({ plugins = [], flags, settings = '', ...config }) {
  const port = await freePort()
  const project = await createProject({
    backend: 'nats',
    ...config,
    plugins: [`p.natsBackend({ servers: '127.0.0.1:${port}', ${settings} })`, ...plugins],
  })
  project.env.SWARM_CLUSTER_KEY = CLUSTER_KEY
  project.commit()
  const clone = (name) => {
    project.git('clone', '-q', '.', `../${name}`)
    return join(project.top, name)
  }
  return {
    ...project,
    port,
    clone,
    broker: await startBroker(project.top, port, flags),
    node: (name, { capacity = 8, ...options } = {}) =>
      project.start(['node', '--name', name, '--capacity', String(capacity)], {
        cwd: options.cwd ?? clone(name),
        ...options,
      }),
    member: async (name) => (await project.json('status')).members.find((member) => member.name === name),
  }
}
