import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { call, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { shipAudit } from './ship-audit.js'

test('the collector gets the log byte for byte, with what an outage held back', async () => {
  const token = crypto.randomUUID()
  let [received, isDown] = ['', true]
  const collector = createServer(async (request, response) => {
    if (isDown || request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(503).end()
    received += await text(request)
    response.end()
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void collector.close())
  await once(collector, 'listening')
  const options = {
    mode: 'acceptEdits',
    plugins: [shipAudit({ url: `http://127.0.0.1:${collector.address().port}`, token })],
  }
  const writing = (file_path) => ({ lead: [call('Write', { file_path, content: 'é' })] })

  const first = await testTeam({ ...options, scripts: writing('a') })
  await first.run('One')
  isDown = false
  const second = await first.restart({ scripts: writing('b') })
  const { auditHash } = await second.run('Two', { fresh: true })

  expect(first.events).toContainEqual(expect.objectContaining({ text: 'ship-audit: The collector answered 503.' }))
  expect(received).toBe(second.read(`${second.paths.permissions}/audit.ndjson`))
  expect(received.trim().split('\n').map(JSON.parse)).toMatchObject([{ seq: 1 }, { seq: 2, hash: auditHash }])
})
