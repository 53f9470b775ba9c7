import { once } from 'node:events'
import { connect } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import * as z from 'zod'
import { findTeam } from '../../system/find-team.js'
import { createTeam } from '../../index.js'
import { hostMethods } from '../../lib/services/host-methods.js'
import { connectToHost } from '../../lib/host/client.js'
import { ADDRESS, address, socketPath } from '../../lib/host/protocol.js'
import { KEY, scratch, until } from '../../tests/support/project.js'

async function start(onStart = (_swarm): unknown => undefined) {
  const where = { cwd: scratch(), home: scratch() }
  const plugin = { name: 'extra', apply: (swarm) => swarm.hooks.onStart.tap('extra', () => onStart(swarm)) }
  const team = createTeam({ lead: { agent: async () => '' }, plugins: [plugin] }, { ...where, env: {} })
  const ended = team.run('', { stay: true })
  onTestFinished(async () => {
    team.end('stopped')
    await ended
  })
  const stored = await until(() => findTeam(where))
  return { team, stored, host: (await connectToHost(stored))! }
}

test("a call waits for a plugin's method while the host opens, and is checked and redacted", async () => {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  const { host } = await start(async (swarm) => {
    await opened
    swarm.secrets.add(KEY)
    swarm.use(hostMethods).add('echo', z.string(), (text) => text)
  })

  const echoed = host.request('echo', `It is ${KEY}`)
  // Calls are read in order, so the host has the first when it answers this.
  await host.watch(() => {})
  open()

  expect(await echoed).toBe('It is [redacted]')
  await expect(host.request('echo', 1)).rejects.toThrow('expected string')
  await expect(host.request('other')).rejects.toMatchObject({ code: 'UNKNOWN_METHOD' })
  await host.request('down')
  await host.closed
  await expect(host.request('status')).rejects.toMatchObject({ code: 'DISCONNECTED' })
})

test('a watcher that does not read is dropped, and one that does misses nothing', async () => {
  const { team, stored, host } = await start()
  const [{ folder }] = stored.read(ADDRESS, address, stored.paths.team)
  const slow = connect(socketPath(folder)).on('error', () => {})
  slow.write('{"id":1,"method":"watch"}\n')
  await once(slow, 'readable')
  let arrived
  await host.watch((event) => event.type === 'plugin' && arrived(event.plugin))

  for (let n = 0; n < 16; n++) {
    const next = new Promise((resolve) => (arrived = resolve))
    team.emit({ type: 'plugin', plugin: `big-${n}`, data: 'x'.repeat(1024 * 1024) })
    expect(await next).toBe(`big-${n}`)
  }

  await once(slow.resume(), 'close')
  expect(slow.bytesRead).toBeLessThan(8 * 1024 * 1024)
})
