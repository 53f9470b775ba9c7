import type { MemberSpec, Mode, Service } from '../../core/index.js'

/** A sentence or two that makes sense alone, since it is sent again as a notice when it changes. */
export type Fact = (member: MemberSpec, mode: Mode) => string | undefined | Promise<string | undefined>

/** Where a member stands. A fact is read when the member is briefed, and again after a resume, a new mode or midnight. */
export const standing: Service<{ add(topic: string, fact: Fact): void }> = { name: 'prompts/standing' }

/** As many items as fit in `maxBytes`, and a count of the rest. */
export function listWithin(items: string[], maxBytes: number): string {
  let room = maxBytes
  const shown = items.filter((item) => {
    const size = Buffer.byteLength(item) + ', '.length
    if (size > room) return false
    room -= size
    return true
  })
  const more = items.length - shown.length
  return [...shown, ...(more > 0 ? [`${more} not shown`] : [])].join(', ')
}
