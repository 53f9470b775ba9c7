import { setImmediate } from 'node:timers/promises'
import type { Hooks } from '../plugin/hook-types.js'
import { collectAnswers } from '../plugin/hooks.js'
import { deepFreeze } from '../plugin/plain-data.js'
import type { PermissionRequest } from '../shapes/request.js'
import { isInside } from '../paths.js'
import { deciderOf } from './permissions.js'

// Slow taps overlap, and a long list does not hold up the rest of the team.
const AT_ONCE = 200

/**
 * Whether each read may be shown by a call that is already allowed. Nobody is asked, and nothing is written.
 * A denial leaves it out. So does an ask, unless a person approved a path around it that the same rule asks about.
 */
export async function judgeReads(
  hooks: Hooks,
  reads: PermissionRequest[],
  approved: PermissionRequest[],
  signal: AbortSignal,
): Promise<boolean[]> {
  async function objectionsTo(request: PermissionRequest): Promise<{ isDenied: boolean; askers: string[] }> {
    const answers = await collectAnswers(hooks.onPermissionRequest, deepFreeze({ ...request, dryRun: true }))
    return {
      isDenied: answers.some(({ answer }) => answer.behavior === 'deny'),
      askers: answers.filter(({ answer }) => answer.behavior === 'ask').map(deciderOf),
    }
  }
  const answered = await Promise.all(approved.map(async (read) => ({ ...read, ...(await objectionsTo(read)) })))
  const wasApproved = (asker: string, path: string): boolean =>
    answered.some(({ askers, paths }) => askers.includes(asker) && paths.some((top) => isInside(top, path)))

  async function mayShow(read: PermissionRequest): Promise<boolean> {
    const { isDenied, askers } = await objectionsTo(read)
    return !isDenied && askers.every((asker) => read.paths.every((path) => wasApproved(asker, path)))
  }

  const verdicts: boolean[] = []
  for (let start = 0; start < reads.length; start += AT_ONCE) {
    if (start > 0) await setImmediate()
    signal.throwIfAborted()
    verdicts.push(...(await Promise.all(reads.slice(start, start + AT_ONCE).map(mayShow))))
  }
  return verdicts
}
