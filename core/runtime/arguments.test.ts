import fc from 'fast-check'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import * as z3 from 'zod/v3'
import { permissionRules } from 'swarmup/plugins'
import { readArguments } from './arguments.js'

const toolOf = (input, more = {}) => ({ name: 'T', description: '', input, run: () => '', ...more })
const shape = {
  file_path: z.string(),
  limit: z.int().optional(),
  dryRun: z.boolean().optional(),
  '-C': z.int().optional(),
  status: z.enum(['in_progress', 'done']).optional(),
  ids: z.array(z.string()).optional(),
  size: z.union([z.int(), z.literal('all')]).optional(),
  edits: z.array(z.object({ old_string: z.string(), all: z.boolean().optional() })).optional(),
}
const tool = toolOf(z.object(shape), { aliases: { path: 'file_path', old: 'old_string', summary: 'description' } })

test.each([
  [
    { limit: '20', dry_run: 'False', size: '3' },
    { limit: 20, dryRun: false, size: 3 },
  ],
  [{ limit: null, other: null, description: 'x', activeForm: 'y', summary: 'z' }, {}],
  [
    { status: 'In-Progress', ids: [1, '2'] },
    { status: 'in_progress', ids: ['1', '2'] },
  ],
  [{ ids: 7 }, { ids: ['7'] }],
  [
    { edits: '[{"oldString":"a","all":"true"},{"old":"b"}]' },
    { edits: [{ old_string: 'a', all: true }, { old_string: 'b' }] },
  ],
  [{ filePath: 'a', file_path: null }, {}],
])('%j is read as it was meant, with no note', (given, meant) => {
  expect(readArguments(tool, { path: 'a', ...given })).toEqual({ input: { file_path: 'a', ...meant } })
})

test.each([
  { limit: '' },
  { limit: '0x10' },
  { dryRun: 'no' },
  { ids: '["1", "2' },
  { ids: [1.1] },
  { file_path: null },
])('%j is not guessed at', (given) =>
  expect(() => readArguments(tool, { file_path: 'a', ...given })).toThrow(/Wrong arguments for T/),
)

test('what has no effect is named', () => {
  const { input, note } = readArguments(tool, {
    path: 'b',
    file_path: 'a',
    '-c': 1,
    edits: [{ old: 'x', fuzzy: false }],
  })

  expect(input).toEqual({ file_path: 'a', edits: [{ old_string: 'x' }] })
  expect(note).toContain('ignored path (it differs from file_path, which was used), ["-c"], edits[0].fuzzy.')
  expect(() => readArguments(tool, { where: 'a' })).toThrow('It does not know where.')
})

test("a tool's own way with extra keys stands", () => {
  const given = { file_path: 'a', dry_run: '1', description: 'x' }
  const jsonSchema = { type: 'object', properties: { file_path: { type: 'string' }, dryRun: { type: 'boolean' } } }
  for (const open of [toolOf(z.looseObject(shape)), toolOf(z.record(z.string(), z.unknown()), { jsonSchema })])
    expect(readArguments(open, given)).toEqual({ input: given })
  expect(() => readArguments(toolOf(z.strictObject(shape)), { file_path: 'a', extra: 1 })).toThrow(/extra/)

  const own = toolOf(z.preprocess((raw) => ({ file_path: raw.where }), z.object(shape)))
  expect(readArguments(own, { where: 'a', extra: 1 }).note).toMatch(/ignored extra\./)

  const old = z3.object({ file_path: z3.string(), dryRun: z3.boolean().optional() })
  expect(readArguments(toolOf(old, { jsonSchema }), { file_path: '1', dry_run: 'true', extra: 1 })).toEqual({
    input: { file_path: '1', dryRun: true },
    note: expect.stringContaining('ignored extra.'),
  })
  expect(readArguments(toolOf(old.passthrough(), { jsonSchema }), given)).toEqual({ input: given })
})

test('any JSON is read or refused, is never changed in place, and reads the same again', () => {
  const keys = fc.constantFrom(...Object.keys(shape), 'path', 'dry_run', '__proto__', 'constructor', '')
  fc.assert(
    fc.property(fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }), (more) => {
      const given = { file_path: 'a', ...more }
      const before = JSON.stringify(given)
      let input = { file_path: 'a' }
      try {
        input = readArguments(tool, given).input
      } catch (error) {
        expect(error.code).toBe('BAD_CALL')
      }
      expect(JSON.stringify(given)).toBe(before)
      expect(readArguments(tool, input)).toEqual({ input })
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('rules judge a call as it runs, and a missing tool is pointed to ours', async () => {
  const team = await testTeam({
    files: { 'a.txt': 'one\ntwo\n', secret: 'HIDDEN' },
    plugins: [permissionRules({ deny: ['Read(secret)'] })],
    members: [{ name: 'bob', prompt: 'Work' }],
    scripts: {
      lead: [
        call('read', { path: 'a.txt', offset: '2', pages: '1' }),
        call('READ', { filePath: 'secret' }),
        call('send_message', { recipient: 'user', message: 'Hello', summary: 'A greeting' }),
        call('Task', { prompt: 'Help' }),
      ],
      bob: [call('Task', { prompt: 'Help' })],
    },
  })
  await team.run('Go')

  expect(team.model.results('lead')).toEqual([
    expect.stringMatching(/^two\n.*\n\[Read ignored pages\./),
    expect.stringMatching(/^Not allowed/),
    expect.stringMatching(/^Sent to user\.[^[]*$/),
    'You have no tool named "Task". Use SpawnTeammate for that.',
  ])
  expect(team.model.results('bob')[0]).toMatch(/^You have no tool named "Task"\.(?!.*SpawnTeammate)/)
})

test("a person's refusal reads as one, and a time limit's does not", async () => {
  const scripts = { lead: [call('Write', { path: 'a', contents: 'x' })] }
  const refused = await testTeam({ scripts, approver: () => ({ approved: false, reason: 'Use b.' }) })
  await refused.run('Go')
  const unanswered = await testTeam({ scripts, approvalTimeout: 1, approver: () => new Promise(() => {}) })
  await unanswered.run('Go')

  expect(refused.model.results('lead')[0]).toMatch(/^The user refused this call.*They said: Use b\.$/)
  expect(unanswered.model.results('lead')[0]).toMatch(/^Not allowed \(approvalTimeout\)/)
})
