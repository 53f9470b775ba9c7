import { expect, test } from 'vitest'
import { call, testTeam, type TestTeam } from '../../testing/index.js'
import type { Answer, Plugin } from '../index.js'

const two: Plugin = {
  name: 'two',
  apply: ({ hooks }) =>
    hooks.onApprovalAnswer.tap('two', ({ approved, by }, { answers = [] }) => {
      if (by === 'guest') throw new Error('No guests.')
      return approved && answers.every((held) => held.by === by) ? { pending: 'One more.' } : undefined
    }),
}

const newTeam = () =>
  testTeam({ plugins: [two], scripts: { lead: [call('Write', { file_path: 'a', content: 'new' })] } })

async function start(team: TestTeam, goal?: string) {
  const asked = new Promise<string>((resolve) => team.approvals.watch(({ id, answer }) => answer ?? resolve(id)))
  const run = team.run(goal, { approvals: 'wait' })
  const id = await asked
  const answer = (by: string, more: Partial<Answer> = {}) => team.approvals.answer(id, { approved: true, by, ...more })
  return { team, run, id, answer }
}

async function stoppedAfterOneApproval() {
  const first = await start(await newTeam(), 'Go')
  await first.answer('ann')
  first.team.end('stopped')
  await first.run
  return first
}

test('a held answer is kept once, with the way that it came, and grants nothing', async () => {
  const { team, run, answer } = await start(await newTeam(), 'Go')

  await answer('ann', { via: 'terminal' })
  await answer('ann', { always: true })

  expect(team.approvals.pending()[0]?.answers).toEqual([{ approved: true, by: 'ann', via: 'library' }])
  expect(team.approvals.pending()[0]?.needs).toBe('two: One more.')
  expect(team.events.filter(({ type }) => type === 'approval')).toHaveLength(1)
  await answer('bo')
  await run
  expect(team.read('a')).toBe('new')
  expect(await team.check('Write', { file_path: 'a', content: 'newer' })).toMatchObject({ behavior: 'ask' })
})

test('a held answer survives a restart', async () => {
  const first = await stoppedAfterOneApproval()

  const { team, run, id, answer } = await start(await first.team.restart({ scripts: {} }))

  expect(id).toBe(first.id)
  expect((await answer('bo')).status).toBe('approved')
  await run
  expect(team.read('a')).toBe('new')
})

test('a held answer is dropped when the request shows something else', async () => {
  const first = await stoppedAfterOneApproval()
  const warns: Plugin = {
    name: 'warns',
    apply: ({ hooks }) => hooks.onAsk.tap('warns', (question) => ({ ...question, reason: 'This file is live.' })),
  }

  const { team, run } = await start(await first.team.restart({ scripts: {}, plugins: [two, warns] }))

  expect(team.approvals.pending()[0]?.id).not.toBe(first.id)
  expect(team.approvals.pending()[0]?.answers).toBeUndefined()
  team.end('stopped')
  await run
})

test('refused, held and settling answers are all in the audit log', async () => {
  const { team, run, answer } = await start(await newTeam(), 'Go')

  await expect(answer('guest')).rejects.toThrow('No guests.')
  await answer('ann')
  await answer('bo')
  await run

  const lines = team.read(`${team.paths.permissions}/audit.ndjson`)?.trim().split('\n') ?? []
  expect(lines.map((line): unknown => JSON.parse(line))).toMatchObject([
    { note: 'answer', input: { outcome: 'refused' }, answer: { by: 'guest', via: 'library' } },
    { note: 'answer', input: { outcome: 'held' }, answer: { by: 'ann', via: 'library' } },
    { behavior: 'allow', answers: [{ by: 'ann' }], answer: { by: 'bo', via: 'library' } },
  ])
})
