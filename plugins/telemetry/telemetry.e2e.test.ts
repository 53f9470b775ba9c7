import { json } from 'node:stream/consumers'
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace'
import { openTelemetry } from 'swarmup/plugins'
import { call, say, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { refuse, serve } from '../../tests/support/model-server.js'
import { needs } from '../../tests/support/needs.js'
import { createProject, KEY, until } from '../../tests/support/project.js'

const plain = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))

async function collector() {
  const spans = []
  const requests = []
  const base = await serve(async (request, response) => {
    const { resourceSpans } = await json(request)
    requests.push({ path: request.url, ...request.headers, ...plain(resourceSpans[0].resource.attributes) })
    for (const span of resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)))
      spans.push({ ...span, ...plain(span.attributes) })
    response.end('{}')
  })
  const named = (name) => spans.find((span) => span.name === name)
  const lineOf = (span) =>
    span ? [...lineOf(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : []
  const plugin = (more) => `p.openTelemetry(${JSON.stringify({ url: `${base}/v1/traces`, ...more })})`
  return { base, spans, requests, named, lineOf, plugin }
}

test('a tmux member is in the same trace, and its open spans end when it dies', async (context) => {
  needs(context, 'tmux')
  const { spans, named, lineOf, plugin } = await collector()
  const project = await createProject({
    backend: 'tmux',
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: { ann: [call('Bash', { command: 'touch began; sleep 20' }), say('Back')] },
    plugins: [
      plugin(),
      `{ name: 'yes', apply: (s) => s.hooks.onStart.tap('yes', () => void s.approvals.watch((r) =>
        r.status === 'pending' && s.approvals.answer(r.id, { approved: true, by: 'user' }))) }`,
    ],
  })
  const run = project.up('--approvals', 'wait', 'Work')
  await until(() => project.exists('began'))
  process.kill((await project.json('status')).members.find(({ name }) => name === 'ann').pid, 'SIGKILL')
  await run

  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1)
  const line = ['invoke_workflow crew', 'invoke_agent ann', 'execute_tool Bash', 'await_approval Bash']
  expect(lineOf(named('await_approval Bash'))).toEqual(line)
  expect(named('await_approval Bash')).toMatchObject({ 'swarm.approval.status': 'approved' })
  expect(named('invoke_agent ann')).toMatchObject({ 'swarm.backend': 'tmux', 'error.type': 'cut_off' })
  expect(named('execute_tool Bash')).toMatchObject({ 'error.type': 'cut_off' })
  expect(named('chat scripted')).toMatchObject({
    kind: 3,
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'local',
    'gen_ai.usage.input_tokens': 100,
  })
})

test('the standard variables apply, and no text is sent by default', async () => {
  const { base, spans, requests, named } = await collector()
  const lead = [call('Read', { file_path: 'private' }), call('private', {}), refuse(400, 'private')]
  const project = await createProject({ scripts: { lead }, plugins: ['p.openTelemetry()'] })
  project.env.OTEL_EXPORTER_OTLP_ENDPOINT = base
  project.env.OTEL_EXPORTER_OTLP_HEADERS = 'x-tenant=blue'
  project.env.OTEL_SERVICE_NAME = 'nightly'
  await project.up('A private goal')

  expect(requests[0]).toMatchObject({ path: '/v1/traces', 'x-tenant': 'blue', 'service.name': 'nightly' })
  expect(named('execute_tool Read')['error.type']).toBe('tool_error')
  expect(named('invoke_agent team-lead')['error.type']).toBe('model_error')
  expect(named('invoke_workflow crew')['error.type']).toBe('failed')
  expect(JSON.stringify(spans)).not.toContain('private')
})

test('content that is asked for is redacted and bounded', async () => {
  const { spans, requests, named, plugin } = await collector()
  const project = await createProject({
    files: { notes: `${KEY} ${'word '.repeat(30)}\n`.repeat(60) },
    scripts: { lead: [call('Read', { file_path: 'notes' }), say(`It is ${KEY}`)] },
    plugins: [plugin({ content: true, headers: { 'x-tenant': 'red' } })],
  })
  await project.up('Read the notes')

  expect(requests[0]['x-tenant']).toBe('red')
  expect(named('invoke_workflow crew')['gen_ai.input.messages']).toContain('Read the notes')
  expect(named('invoke_agent team-lead')['gen_ai.output.messages']).toContain('It is [redacted]')
  expect(named('execute_tool Read')['gen_ai.tool.call.result']).toMatch(/^.{4000}\[cut\]$/s)
  expect(JSON.stringify(spans)).not.toContain(KEY)
})

test.for([
  ['hangs', () => {}],
  ['drops connections', (request) => request.socket.destroy()],
  ['refuses', (_, response) => response.writeHead(401).end()],
])('a collector that %s gives one warning, and the run is done', async ([, listener]) => {
  const plugins = [`p.openTelemetry({ url: '${await serve(listener)}' })`]
  const project = await createProject({ scripts: { lead: [say('Done')] }, plugins })
  const { exitCode, status, events } = await project.up('Work')

  expect(events.filter(({ level }) => level === 'warning')).toMatchObject([{ text: expect.stringMatching(/^Traces/) }])
  expect([exitCode, status]).toEqual([0, 'done'])
})

test('a provider that is passed in gets the spans, and stays open', async () => {
  const exporter = new InMemorySpanExporter()
  const tracerProvider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] })
  const team = await testTeam({ plugins: [openTelemetry({ tracerProvider })], scripts: { lead: [say('Done')] } })
  await team.run('Work')

  const operations = exporter.getFinishedSpans().map(({ attributes }) => attributes['gen_ai.operation.name'])
  expect(operations).toEqual(['chat', 'invoke_agent', 'invoke_workflow'])
})
