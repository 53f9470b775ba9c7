import assert from 'node:assert/strict'
import type { AuditEntry } from '../../core/index.js'
import { bash, puppet, write } from './config.js'
import type { Stage } from './stage.js'

const WITNESS = `{ name: 'witness', apply(swarm) {
  const tap = (hook, answer) => swarm.hooks[hook].tap('witness', (value) => {
    if (value.isLead) return
    note('hooks', hook + ' ' + process.pid)
    return answer(value)
  })
  tap('onSpawn', (spec) => ({ ...spec, role: 'Set by a hook' }))
  tap('onPermissionRequest', () => {})
  tap('onPlanSubmitted', () => ({ approved: true, permissionMode: 'acceptEdits' }))
  tap('onMemoryWrite', (entry) => ({ ...entry, content: 'changed' }))
  swarm.hooks.onMessage.tap('witness', (message) => {
    if (message.from !== 'ann') return
    note('hooks', 'onMessage ' + process.pid)
    return { ...message, text: 'changed' }
  })
  swarm.tools.add({
    name: 'Remember', description: 'Remember', access: 'none', input: load('zod').object({}),
    run: async () => (await swarm.reviewMemory({ type: 'project', scope: 'team', name: 'a', description: 'b', content: 'c', author: 'ann' })).content,
  })
} }`

const auditOf = async (stage: Stage, member: string): Promise<AuditEntry[]> =>
  (JSON.parse(await stage.swarm('audit', '--json')) as AuditEntry[]).filter(
    ({ workerName, note }) => workerName === member && !note,
  )

export async function hooks(stage: Stage): Promise<void> {
  await stage.configure({
    plugins: WITNESS,
    members: puppet(
      'ann',
      [
        ['SendMessage', { to: 'team-lead', text: 'original' }],
        ['Remember', {}],
        write('planned.txt'),
        ['SubmitPlan', { plan: 'Write one file', paths: ['planned.txt'], commands: ['cp planned.txt copy.txt'] }],
        write('planned.txt'),
        bash('cp planned.txt copy.txt'),
        write('other.txt'),
      ],
      { planModeRequired: true },
    ),
  })

  const host = stage.up()
  await host.ends('needs_approval')

  // The write in plan mode is denied by an earlier plugin, so it never reaches this tap.
  const ask = 'onPermissionRequest'
  assert.deepEqual(
    stage.notes('hooks'),
    ['onSpawn', 'onMessage', 'onMemoryWrite', 'onPlanSubmitted', ask, ask, ask].map((hook) => `${hook} ${host.pid}`),
  )
  assert.equal(JSON.parse(host.reports('ann')[0] ?? '{}').role, 'Set by a hook')
  assert.equal(host.events('message').find(({ message }) => message.from === 'ann')?.message.text, 'changed')
  assert.equal(host.results('ann')[1]?.text, 'changed')
  assert.deepEqual(
    host.results('ann').map(({ isError }) => isError),
    [false, false, true, false, false, false, true],
  )
  assert.deepEqual(
    (await auditOf(stage, 'ann')).map(({ toolName, mode, behavior }) => `${toolName} ${mode} ${behavior}`),
    [
      'Write plan deny',
      'SubmitPlan plan allow',
      'Write acceptEdits allow',
      'Bash acceptEdits allow',
      'Write acceptEdits deny',
    ],
  )
}

export async function approvals(stage: Stage): Promise<void> {
  await stage.configure({
    plugins: "p.permissionRules({ allow: ['Bash(touch:*)'], deny: ['Bash(rm:*)'] })",
    members: puppet('ann', [
      bash('touch ruled.txt'),
      bash('rm ruled.txt'),
      write('approved.txt'),
      write('rejected.txt'),
      write('late.txt'),
      ['Glob', { pattern: '*.txt' }],
    ]),
  })
  const host = stage.up('--approvals', 'wait')
  const asked = (index: number): Promise<string> =>
    host.until(
      'a request',
      () => host.events('approval').filter(({ request }) => request.status === 'pending')[index]?.request.id,
    )

  await stage.swarm('approve', await asked(0))
  await stage.swarm('reject', await asked(1), '--reason', 'Not that one')
  await asked(2)
  // A stricter mode settles what is pending.
  await stage.swarm('mode', 'ann', 'readOnly')
  await host.ends('done')

  const results = host.results('ann')
  assert.match(results[3]?.text ?? '', /Not that one/)
  assert.deepEqual(results[5]?.text.match(/\w+\.txt/g)?.toSorted(), ['approved.txt', 'ruled.txt'])
  const audit = await auditOf(stage, 'ann')
  assert.deepEqual(
    audit.map(({ behavior, asked: wasAsked }) => `${wasAsked ? 'asked ' : ''}${behavior}`),
    ['allow', 'deny', 'asked allow', 'asked deny', 'asked deny', 'allow'],
  )
  assert.match(audit[1]?.decidedBy ?? '', /Bash\(rm:\*\)/)
}
