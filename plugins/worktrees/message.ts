import { printable } from '../../core/index.js'
import { TRAILER, type LandingRecord } from '../../lib/landings.js'
import type { TaskRef } from '../../lib/services/tasks.js'

// The message of a landing's commit: a subject, the author's account, and a last paragraph of trailers.

const MAX_ACCOUNT_CHARS = 8000
/** Lines that git, a forge or `swarm merge` would act on: trailers, the end of a message, and the ids of copied commits. */
const ACTS = /^(?=[ \t]*(?:swarm-[\w-]+|[\w-]+-by)[ \t]*:|---|\S+ -+ >8 -|commit [\da-f]{7}|\(cherry picked from )/gim
const OURS = /^(Swarm-[\w-]+): (.*)$/

/** A model's words, fit to be a commit's body. A line that could pass for more than words is quoted. */
export function accountOf(text = ''): string | undefined {
  const plain = printable(text.replace(/\r\n?/g, '\n')).trim()
  const cut = `${plain.slice(0, MAX_ACCOUNT_CHARS).replace(/\p{Surrogate}$/u, '')}\n[Cut.]`
  return (plain.length > MAX_ACCOUNT_CHARS ? cut : plain).replace(ACTS, '> ') || undefined
}

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' ').trim())

export const subjectOf = ({ id, subject }: TaskRef): string => `Task ${id}: ${subject}`

type Told = Pick<LandingRecord, 'id' | 'member' | 'task' | 'subject' | 'account'>

export function messageFor({ id, member, task, subject, account }: Told): string {
  const trailers = [`${TRAILER.landing}: ${id}`, task && `${TRAILER.task}: ${task}`, `${TRAILER.member}: ${member}`]
  return [oneLine(subject), account, trailers.filter(Boolean).join('\n')].filter(Boolean).join('\n\n')
}

export function partsOf(message: string): { subject: string; account?: string; trailers: Map<string, string> } {
  const [subject = '', ...body] = message.trim().split('\n\n')
  const found = (body.at(-1) ?? '').split('\n').flatMap((line): [string, string][] => {
    const [, key, value = ''] = OURS.exec(line) ?? []
    return key ? [[key, value]] : []
  })
  const account = (found.length > 0 ? body.slice(0, -1) : body).join('\n\n') || undefined
  return { subject: subject.replaceAll('\n', ' '), account, trailers: new Map(found) }
}
