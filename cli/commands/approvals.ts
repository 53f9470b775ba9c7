import { printable, type Answer, type PermissionRequest } from '../../core/index.js'
import { answersSoFar } from '../../lib/feed/so-far.js'
import { grantOf, type GrantChoice } from '../../lib/grant.js'
import { userName } from '../../lib/user-name.js'
import { findTeam } from '../../system/find-team.js'
import { connectToHost } from '../../lib/host/client.js'
import { print } from '../exit.js'
import { hostFor, unlessDisconnected } from '../host.js'
import { indent, oneLine } from '../../lib/table/index.js'

export async function approvals({ json }: { json?: boolean }): Promise<void> {
  const team = findTeam()
  const host = team && (await connectToHost(team))
  const live = await host?.request('pending').catch(unlessDisconnected)
  const pending = live ?? team?.pending() ?? []
  if (json) print(JSON.stringify(pending))
  else if (pending.length === 0) print('Nothing waits for approval.')
  else {
    print(pending.map(describe).join('\n\n'))
    if (!live) print('\nThe team is not running. These can be answered once `swarm up` has resumed it.')
  }
}

/** Every line that a member wrote is marked, so that none can pose as a reason, a rule or another request. */
function describe(request: PermissionRequest): string {
  const { id, workerName, toolName, topic, description, detail, reason, rules = [], similarRules = [] } = request
  return [
    `┌ ${id}: ${oneLine(workerName)} wants ${oneLine(toolName)}${topic ? ` [${oneLine(topic)}]` : ''}`,
    printable([description, detail].filter(Boolean).join('\n')).replace(/^/gm, '│ '),
    reason && `├ Why it is asked: ${oneLine(reason)}`,
    ...answersSoFar(request).map(([label, text]) => `├ ${label}: ${oneLine(text)}`),
    ...rules.map((rule) => `├ --always would add: ${oneLine(rule)}`),
    ...similarRules.map((rule) => `├ --similar would add: ${oneLine(rule)}`),
    `└ swarm approve ${id}${rules.length > 0 ? ' [--always]' : ''}${similarRules.length > 0 ? ' [--similar]' : ''}, or swarm reject ${id} [--reason TEXT]`,
  ]
    .filter(Boolean)
    .join('\n')
}

export const approve = ({ id, ...choice }: { id: string } & GrantChoice): Promise<void> =>
  answer(id, { approved: true }, choice)

export const reject = ({ id, reason }: { id: string; reason?: string }): Promise<void> =>
  answer(id, { approved: false, reason })

async function answer(id: string, given: Omit<Answer, 'by'>, choice: GrantChoice = {}): Promise<void> {
  const host = await hostFor(given.approved ? 'approve' : 'reject')
  const request = (await host.request('pending')).find((pending) => pending.id === id)
  const grant = grantOf(choice, request)
  const { status, reason = '' } = await host.request('answer', { id, ...given, ...grant, by: userName() })
  if (status === 'pending') return void print(`Your answer was taken, and the request still waits. ${oneLine(reason)}`)
  print(`${given.approved ? 'Approved' : 'Rejected'} ${id}${request ? `:\n${indent(request.description)}` : '.'}`)
  const term = choice.for ? `Allowed for ${oneLine(choice.for)}` : 'Always allowed from now on'
  if (grant.always) for (const rule of grant.rules ?? request?.rules ?? []) print(`${term}: ${oneLine(rule)}`)
}
