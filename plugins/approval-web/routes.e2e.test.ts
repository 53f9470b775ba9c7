import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { linkOf, startTeam } from '../../tests/support/browser.js'
import { until } from '../../tests/support/project.js'

const bash = (command) => call('Bash', { command })

function apiOf(link) {
  const { origin, search } = new URL(link)
  const urlOf = (path) => `${origin}/api/${path}${path.includes('?') ? `&${search.slice(1)}` : search}`
  const get = async (path) => (await fetch(urlOf(path))).json()
  const post = async (path, body = {}) =>
    (await fetch(urlOf(path), { method: 'POST', body: JSON.stringify(body) })).json()
  const waiting = (text) => until(async () => (await get('team')).pending.find(({ summary }) => summary.includes(text)))
  return { urlOf, get, post, waiting }
}

test('a poll gives what changed, the stream keeps its shape, and audit rows give their rule', async () => {
  const { project, link } = await startTeam({
    plugins: ["p.permissionRules({ allow: ['Bash(touch ruled)'] })"],
    scripts: { lead: [bash('touch ruled'), bash('touch once'), bash('touch ever'), bash('touch end')] },
  })
  const { urlOf, get, post, waiting } = apiOf(link)
  await post(`requests/${(await waiting('once')).id}`, { approved: true })
  await post(`requests/${(await waiting('ever')).id}`, { approved: true, always: true })
  const { id } = await waiting('end')
  expect((await get('audit?filter=bash:')).rows).toMatchObject([
    { behavior: 'allow', rule: 'Bash(touch ever)', reason: '' },
    { behavior: 'allow', call: 'Bash: touch once', reason: '' },
    { behavior: 'allow', rule: expect.stringContaining('Bash(touch ruled)') },
  ])

  const reader = (await fetch(urlOf('view'))).body.pipeThrough(new TextDecoderStream()).getReader()
  let text = ''
  while (!text.endsWith('\n\n')) text += (await reader.read()).value
  await reader.cancel()
  const streamed = JSON.parse(text.slice('data: '.length))
  expect(Object.keys(streamed)).toEqual(['team', 'members', 'pending', 'answered', 'feed', 'board'])
  expect(streamed.feed).toContainEqual(
    expect.objectContaining({
      number: expect.any(Number),
      member: 'team-lead',
      text: expect.stringContaining('touch once'),
    }),
  )

  const { version } = await get('team')
  expect(Object.keys(await get(`team?since=${version}`))).toEqual(['version'])
  await post(`requests/${id}`, { approved: false, reason: 'Not that' })
  expect(await get('audit?filter=bash:')).toMatchObject({ matches: 4, rows: { 0: { reason: 'Not that' } } })
  const changed = await get(`team?since=${version}`)
  expect([changed.pending, changed.board]).toEqual([[], undefined])
  expect((await get('team?since=soon')).error).toContain('since')
  expect((await get('members/nobody/history')).error).toContain('No member is named')
  expect(project.exists('end')).toBe(false)
})

test('a second plan comes with the first, and a message can go to all', async () => {
  const plan = (text) => call('SubmitPlan', { plan: text })
  const { project, link } = await startTeam({
    members: [{ name: 'coder' }],
    scripts: { lead: [plan('First try'), plan('Second try'), say('Going on.')] },
  })
  const { get, post, waiting } = apiOf(link)
  const first = await waiting('First')
  expect(await get(`requests/${first.id}`)).not.toHaveProperty('previous')
  await post(`requests/${first.id}`, { approved: false })
  const second = await waiting('Second')
  expect((await get(`requests/${second.id}`)).previous).toContain('First try')
  await post(`requests/${second.id}`, { approved: true })

  await post('messages', { to: 'team-lead', text: '@all-hands is at noon' })
  await post('messages', { to: 'all', text: 'By the list' })
  await post('messages', { to: 'team-lead', text: '@all By the text' })
  for (const name of ['lead', 'coder']) await until(() => /By the list[^]*By the text/.test(project.model.told(name)))
  expect(project.model.told('coder')).not.toContain('@all')
  expect(project.model.told('lead')).toContain('@all-hands is at noon')

  await post('members/coder/stop')
  expect((await get('team')).members).toContainEqual(expect.objectContaining({ name: 'coder', state: 'stopped' }))
})

test('a run that its budget ends waits for an open tab, and is then served read-only behind the guard', async () => {
  const { project, host, link } = await startTeam({
    args: ['--approvals', 'wait', 'Go'],
    plugins: ['p.budget({ maxSteps: 2 })'],
    scripts: { lead: [bash('touch one'), bash('ls'), bash('ls'), bash('ls')] },
  })
  const live = apiOf(link)
  const { id } = await live.waiting('one')
  await live.get('team?tab=a')
  await live.post(`requests/${id}`, { approved: true })
  const { team, last } = await until(() => live.get('team?tab=a').then((reply) => reply.last && reply))
  expect(team).toMatchObject({ running: false, outcome: { status: 'budget' } })
  await live.post('tabs/a/done')
  await host
  const report = await project.json('report')
  expect(last.report).toMatchObject({ status: 'budget', running: false, next: report.next })
  expect(team.usage).toEqual(report.usage)

  const stored = await linkOf(project.start(['web']))
  const { urlOf, get, post } = apiOf(stored)
  expect((await get('team')).team).toMatchObject({ running: false, outcome: team.outcome, usage: team.usage })
  expect((await get('members/team-lead/history')).items).toContainEqual(expect.objectContaining({ text: 'touch one' }))
  expect((await post('messages', { to: 'all', text: 'Hello' })).error).toContain('not running')
  expect((await fetch(urlOf('team').slice(0, -1))).status).toBe(401)
  expect((await fetch(urlOf('team'), { headers: { origin: 'http://elsewhere.invalid' } })).status).toBe(403)
  expect((await project.start(['web'], { env: { ...project.env, SWARM_MEMBER: 'coder@crew' } })).exitCode).toBe(2)
})
