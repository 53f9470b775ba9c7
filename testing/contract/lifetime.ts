import assert from 'node:assert/strict'
import { bash, puppet } from './config.js'
import { isAlive, type Host } from './host.js'
import type { Stage } from './stage.js'

const LINGER = 'echo $$ >> "$CONTRACT_NOTES/pids"; exec sleep 300'
const ALLOW = "p.permissionRules({ allow: ['Bash'] })"

const commandPid = (stage: Stage, host: Host, index: number): Promise<number> =>
  host.until('the command to begin', () => Number(stage.notes('pids')[index]))

const statusOf = (host: Host, name: string): { state: string; pid?: number } | undefined =>
  host.events('member_changed').findLast(({ member }) => member.name === name)?.member

export async function stop(stage: Stage): Promise<void> {
  await stage.configure({ members: puppet('ann', [bash(LINGER)], { mode: 'bypassPermissions' }), plugins: ALLOW })
  const host = stage.up('--stay')
  const first = await commandPid(stage, host, 0)

  await stage.swarm('interrupt', 'ann')
  await host.until('the interrupted command to end', () => !isAlive(first))
  await host.until('the member to be idle', () => statusOf(host, 'ann')?.state === 'idle')

  await stage.swarm('send', 'ann', JSON.stringify([bash(`trap '' TERM; ${LINGER}`)]))
  const second = await commandPid(stage, host, 1)
  const worker = statusOf(host, 'ann')?.pid
  await stage.swarm('stop', 'ann')
  assert.equal(isAlive(second), false, '`swarm stop` returned while the command still ran.')
  await host.until('the member to be stopped', () => statusOf(host, 'ann')?.state === 'stopped')
  await stage.swarm('down')
  await host.ends('stopped')
  if (worker) await host.until("the member's process to end", () => !isAlive(worker))
}

export async function resume(stage: Stage): Promise<void> {
  await stage.configure({
    plugins: ALLOW,
    members: `{ name: 'ann', prompt: 'The first job', mode: 'bypassPermissions', model: t.scriptedModel({
      ann: ({ results, told }) => results.length > 0 ? t.say(told) : t.call(...${JSON.stringify(bash(LINGER))}),
    }) }, { name: 'bob', prompt: 'Write', model: t.scriptedModel({
      bob: ({ results }) => results.length > 0 ? t.say('Done') : t.call('Write', { file_path: 'a.txt', content: 'kept' }),
    }) }`,
  })
  const first = stage.up('--approvals', 'wait')
  const command = await commandPid(stage, first, 0)
  await first.until('a request', () => first.events('approval')[0])
  await stage.swarm('send', 'ann', 'Unread mail')

  await first.kill('SIGKILL')
  await first.until('the command to end with its host', () => !isAlive(command))
  const second = stage.up('--approvals', 'wait')
  const { request } = await second.until('the request to be pending again', () =>
    second.events('approval').find((event) => event.request.status === 'pending'),
  )
  await stage.swarm('approve', request.id)
  await second.ends('done')

  const told = second.reports('ann').at(-1) ?? ''
  assert.deepEqual(told.match(/The first job|Unread mail/g), ['The first job', 'Unread mail'])
  assert.match(told, /unknown/)
  assert.equal(stage.notes('pids').length, 1, 'The command ran again.')
  assert.deepEqual(
    second.results('bob').map(({ isError, text }) => isError && text),
    [false],
  )
}

export async function background(stage: Stage): Promise<void> {
  const start = (command: string): string => `t.call('Bash', ${JSON.stringify({ command, background: true })})`
  await stage.configure({
    plugins: ALLOW,
    members: `{ name: 'ann', prompt: 'Build', tools: ['Bash'], model: t.scriptedModel({ ann: [
      ${start(LINGER)},
      ({ results }) => t.call('BashOutput', { id: /bg-\\w+/.exec(JSON.stringify(results))[0], stop: true }),
      ${start('sleep 3; echo BROKE $((6 * 7)); exit 3')},
      t.say('Waiting'),
      ({ told }) => t.say(told),
    ] }) }`,
  })
  const host = stage.up('--stay')

  const told = await host.until('the notice', () => host.reports('ann').find((text) => text.includes('BROKE 42')))
  assert.deepEqual(told.match(/has ended\. [\w ]+/g), ['has ended. Exit code 3'])
  assert.equal(isAlive(await commandPid(stage, host, 0)), false, 'The stopped command still runs.')
  await stage.swarm('down')
}
