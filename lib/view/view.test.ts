import { budget, taskList } from 'swarmup/plugins'
import { after, call, say, testTeam, together } from 'swarmup/testing'
import { expect, test, vi } from 'vitest'
import { findTeam } from '../../core/index.js'
import { storedHistory, storedView, watchView } from './index.js'

const bash = (command) => call('Bash', { command })
const storedOf = (team) => findTeam({ cwd: '/project', home: '/swarm', system: team.system })
const stored = (team) => storedView(storedOf(team), team.fs)
const told = ({ feed }) => feed.filter(({ kind }) => kind !== 'notice').map(({ key: _key, at: _at, ...item }) => item)

/** A team whose view is open from its start, as under a UI. */
async function watched(options) {
  const team = await testTeam({ approver: () => true, ...options })
  const watch = watchView(team)
  team.hooks.onEvent.tap('ui', () => void watch.view())
  return { team, watch }
}

const LOG = `${Array.from({ length: 100 }, (_, n) => `ok ${n}`).join('\n')}\nTypeError at /project/src/a.ts:3`
const REPORT = `${'All is well. '.repeat(1000)}DO NOT MERGE YET`
const work = {
  files: { 'src/a.ts': 'one\ntwo\nthree\n' },
  commands: { 'cd /project && npm test': { output: LOG, exitCode: 1 } },
  scripts: {
    lead: [
      call('Read', { file_path: '/project/src/a.ts' }),
      call('Edit', { file_path: '/project/src/a.ts', old_string: 'one\ntwo', new_string: 'one\n2' }),
      bash('cd /project && npm test'),
      call('SendMessage', { to: 'user', text: 'Look at this.' }),
      say(REPORT),
    ],
  },
}

test('the feed has a call with its result, the diff of an edit, the end of a failure and the whole report', async () => {
  const { team, watch } = await watched(work)
  await team.run('Go')

  const [goal, read, edit, command, mail, report] = told(watch.view())
  expect(goal).toMatchObject({ kind: 'mail', member: 'user', text: 'Go' })
  expect(read).toMatchObject({ tool: 'Read', text: 'src/a.ts', result: { text: '', isError: false } })
  expect(edit.diff).toBe('--- src/a.ts\n+++ src/a.ts\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n')
  expect(command).toMatchObject({ text: 'cd . && npm test', tone: 'failure', isCut: true })
  expect(command.result.text).toContain('TypeError at src/a.ts:3')
  expect(command.result.text).not.toContain('ok 0')
  expect(mail).toMatchObject({ kind: 'mail', to: 'user', text: 'Look at this.' })
  expect(report.text).toBe(REPORT)
  expect(watch.history('team-lead').items.find(({ tool }) => tool === 'Bash').result.text).toContain('ok 0\n')
})

test('a stopped team, a late watcher and the next host all show what the first host did', async () => {
  const { team, watch } = await watched(work)
  await team.run('Go')
  const live = watch.view()
  expect(told(live)).toHaveLength(6)
  expect(live.answered).not.toEqual([])

  expect(told(stored(team))).toEqual(told(live))
  expect(stored(team)).toMatchObject({ answered: live.answered, team: { running: false, outcome: { status: 'done' } } })

  const next = await team.restart({ scripts: { lead: [say('Again.')] } })
  const running = next.run('More', { stay: true })
  await vi.waitFor(() => expect(next.events.map(({ type }) => type)).toContain('quiet'))
  const late = watchView(next)
  expect(told(late.view())).toMatchObject([...told(live), { text: 'More' }, { text: 'Again.' }])
  expect(late.view().team).toMatchObject({ running: true, outcome: { status: 'done' } })
  next.end('stopped')
  await running
  expect(late.view().team).toMatchObject({ running: false, outcome: { status: 'done' } })
})

test('nothing is read until the view is asked for, and a call under way then stays one item', async () => {
  let during
  const team = await testTeam({
    approver: () => true,
    commands: {
      slow() {
        expect(history).not.toHaveBeenCalled()
        during = watch.view().feed.filter(({ kind }) => kind === 'call')
        return 'fine'
      },
    },
    scripts: { lead: [bash('slow')] },
  })
  const history = vi.spyOn(team.members, 'history')
  const watch = watchView(team)
  await team.run('Go')

  expect(during).toMatchObject([{ text: 'slow' }])
  expect(during[0].result).toBeUndefined()
  expect(watch.view().feed.filter(({ kind }) => kind === 'call')).toMatchObject([
    { key: during[0].key, result: { isError: false } },
  ])
  expect(watch.view().answered).toHaveLength(1)
  expect(watchView({ ...team })).toBe(watch)
})

test("one member's 220 calls do not push out another's failure, and its history pages join up", async () => {
  const reads = Array.from({ length: 220 }, (_, n) => call('Glob', { pattern: `${n}.*` }))
  const { team, watch } = await watched({
    members: [{ name: 'ann', prompt: 'Test' }, { name: 'bob' }],
    commands: { boom: { output: 'It broke', exitCode: 2 } },
    scripts: {
      ann: [bash('boom'), call('SendMessage', { to: 'bob', text: 'Your turn' })],
      bob: [after('Your turn', together(...reads.slice(0, 70))), ...reads.slice(70)],
    },
  })
  await team.run()

  for (const { feed } of [watch.view(), stored(team)]) {
    expect(feed.length).toBeLessThan(210)
    expect(feed.filter(({ tone }) => tone === 'failure')).toMatchObject([{ member: 'ann', text: 'boom' }])
  }
  const items = []
  for (let page = { before: undefined }, isFirst = true; isFirst || page.before; isFirst = false) {
    page = storedHistory(storedOf(team), 'bob', page.before, team.fs)
    items.unshift(...page.items)
  }
  const calls = items.filter(({ kind }) => kind === 'call')
  expect(calls.map(({ text }) => text)).toEqual(reads.map((_, n) => `${n}.*`))
  expect(calls.filter(({ result }) => !result)).toEqual([])
})

test('mail to everyone is one item', async () => {
  const { team, watch } = await watched({
    members: [{ name: 'ann' }, { name: 'bob' }],
    scripts: { lead: [call('SendMessage', { to: 'all', text: 'Hello' })] },
  })
  await team.run('Go')

  expect(watch.view().feed.filter(({ text }) => text === 'Hello')).toMatchObject([{ to: 'ann, bob' }])
})

test('a withdrawn request moves to the answered at once, and a plan for the lead is marked', async () => {
  const { team, watch } = await watched({
    approver: ({ workerName }) => void team.members.interrupt(workerName),
    members: [
      { name: 'ann', prompt: 'Go' },
      { name: 'bob', prompt: 'Plan', planModeRequired: true },
    ],
    scripts: { ann: [bash('deploy')], bob: [call('SubmitPlan', { plan: 'Do it', paths: ['a.ts'] })] },
  })
  const views = []
  team.hooks.onEvent.tap('views', () => void views.push(watch.view()))
  await team.run()

  expect(watch.view().answered).toContainEqual(expect.objectContaining({ summary: 'deploy', outcome: 'withdrawn' }))
  expect(stored(team).answered.map(({ outcome }) => outcome)).toContain('withdrawn')
  expect(views.flatMap(({ pending }) => pending).find(({ member }) => member === 'bob').forLead).toBe(true)
  for (const { pending, answered } of views)
    expect(pending.filter(({ id }) => answered.some((row) => row.id === id))).toEqual([])
})

test.for([
  ['a budget', { plugins: [budget({ maxTokens: 150 })] }, {}, 'budget', /150/],
  ['a check', {}, { check: 'npm test' }, 'failed', /npm test/],
])('a run that %s ended shows its cause and what it spent', async ([, config, options, status, cause]) => {
  const { team, watch } = await watched({ ...work, ...config })
  const { usage } = await team.run('Go', options)

  for (const view of [watch.view(), stored(team)]) {
    expect(view.team).toMatchObject({ running: false, outcome: { status, reason: expect.stringMatching(cause) } })
    expect(view.team.usage.inputTokens).toBe(usage.inputTokens)
    expect(view.members.map(({ state }) => state)).toEqual(['stopped'])
  }
})

test('the board has every task, live and stored', async () => {
  const tasks = Array.from({ length: 501 }, (_, n) => ({ subject: `Job ${n}`, blockedBy: n ? [n] : [] }))
  const { team, watch } = await watched({
    plugins: [taskList({ tasks })],
    members: [{ name: 'ann' }],
    scripts: { ann: [call('TaskClaim', { id: 1 }), call('TaskUpdate', { id: 1, status: 'failed', note: 'No way' })] },
  })
  await team.run()

  const { board } = watch.view()
  expect(board.tasks[0]).toMatchObject({ stage: 'failed', note: expect.stringContaining('No way') })
  expect(board.tasks[500]).toMatchObject({ stage: 'stuck', waitsFor: ['500'] })
  expect(stored(team).board).toEqual(board)
})

test('a damaged transcript or answer costs only its own part', async () => {
  const { team } = await watched({ ...work, members: [{ name: 'ann', prompt: 'Go' }] })
  await team.run('Go')
  const path = '/swarm/teams/test/transcripts/ann.ndjson'
  team.fs.writeFileSync(path, `{oops\n${team.read(path)}`)
  team.fs.writeFileSync('/swarm/teams/test/permissions/resolved/odd.json', '{')

  const { feed, answered } = stored(team)
  expect(feed.find(({ member }) => member === 'ann').text).toMatch(/can't be read.*ann\.ndjson:1/)
  expect(feed.map(({ text }) => text)).toContain(REPORT)
  expect(answered).not.toEqual([])
})

test('a link for the user keeps its token, unless the notice is cut', async () => {
  const { team, watch } = await watched()
  const token = 'made-up-token-0123456789'
  team.secrets.add(token)
  team.hooks.onRun.tap('links', () => {
    for (const lead of ['Open ', 'x'.repeat(1985)]) team.emit({ type: 'notice', level: 'info', text: lead + token })
  })
  await team.run('Go')

  expect(watch.view().feed.filter(({ text }) => text.includes('made-up'))).toMatchObject([{ text: `Open ${token}` }])
})
