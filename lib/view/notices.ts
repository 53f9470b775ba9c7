import type { PermissionRequest, SwarmEvent } from '../../core/index.js'
import { answersSoFar } from '../feed/so-far.js'
import type { Happening } from './items.js'
import { verdictOf } from './rows.js'

type Notice = Pick<Happening, 'member' | 'text' | 'tone'>

const MAX_NAMES = 12

function aboutRequest(request: PermissionRequest): Notice {
  const { workerName, topic, description, forLead, answer } = request
  const state = verdictOf(request) ?? `waits for ${forLead ? "the lead's " : ''}approval${topic ? ` [${topic}]` : ''}`
  const soFar = answersSoFar(request).map(([label, fact]) => `${label}: ${fact}`)
  // The call above it and the request itself have the rest.
  const text = [`${state}: ${description.replace(/\n.+/s, ' …')}`, ...soFar].join('\n')
  return { member: workerName, text, tone: answer || forLead ? 'quiet' : 'warning' }
}

export const listOf = (names: string[]): string =>
  names.slice(0, MAX_NAMES).join(', ') + (names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '')

/** What is worth a line in the feed, and is in no transcript. */
export function noticeOf(event: SwarmEvent): Notice | undefined {
  switch (event.type) {
    case 'started':
      return {
        text: `${event.resumed ? 'Resumed' : 'Started'} team ${event.team}: ${listOf(event.members.map(({ name }) => name))}`,
      }
    case 'member_changed': {
      const { name, state, detail = '' } = event.member
      if (state !== 'failed' && state !== 'stopped') return undefined
      return { member: name, text: `${state}. ${detail}`.trim(), tone: state === 'failed' ? 'failure' : 'warning' }
    }
    case 'step_end':
      return event.retryMs === undefined
        ? undefined
        : { member: event.member, text: `will try again: ${event.error ?? ''}`, tone: 'quiet' }
    case 'approval':
    case 'answer_held':
      return aboutRequest(event.request)
    case 'notice':
      return { member: event.member, text: event.text, tone: event.level === 'warning' ? 'warning' : undefined }
    case 'quiet':
      return { text: `The team is quiet: ${event.status}.${event.reason ? ` ${event.reason}` : ''}` }
    default:
      return undefined
  }
}

export const answerNotice = ({ at, request }: { at: number; request: PermissionRequest }): Happening => ({
  key: request.id,
  at,
  kind: 'notice',
  ...aboutRequest(request),
})
