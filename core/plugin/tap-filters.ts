import type { Message } from '../shapes/message.js'
import type { Access, Inspection, PermissionRequest } from '../shapes/request.js'
import type { MessageTapOptions, PermissionTapOptions } from './hook-types.js'
import { isThenable, type Call } from './taps.js'

/** Limits what one tap of a hook sees, or what it can change. */
export type Filter = (tap: Call, options: MessageTapOptions & PermissionTapOptions) => Call

/** Passes what a tap leaves through `mend`: its answer, or else its argument, which it may have changed in place. */
function leftBy<Value>(tap: Call, args: unknown[], mend: (left: Value) => Value): unknown {
  const finish = (answer: unknown): unknown => {
    const left = answer === undefined ? args[0] : answer
    return typeof left === 'object' && left !== null ? mend(left as Value) : left
  }
  const answer = tap(...args)
  return isThenable(answer) ? answer.then(finish) : finish(answer)
}

/** For values that get stored: a change made in place is parsed like a returned one. */
export const parsedInPlace: Filter =
  (tap) =>
  (...args) =>
    leftBy(tap, args, (left) => left)

/** Only taps that ask for reports see them. The type is kept, or one tap could hide mail from the next. */
export const messageFilter: Filter =
  (tap, { reports }) =>
  (...args) => {
    const { type } = args[0] as Message
    return type === 'text' || reports ? leftBy<Message>(tap, args, (left) => ({ ...left, type })) : undefined
  }

const LOW_TO_HIGH: Access[] = ['none', 'read', 'edit', 'other']

/** A tap can raise a call's `access`. Lowering it would take the call past another plugin's policy. */
export const inspectionFilter: Filter =
  (tap) =>
  (...args) => {
    const { access } = args[0] as Inspection
    const lower = LOW_TO_HIGH.slice(0, LOW_TO_HIGH.indexOf(access))
    return leftBy<Inspection>(tap, args, (left) => (lower.includes(left.access) ? { ...left, access } : left))
  }

/** Only taps that ask for every tool see the calls that need no permission. */
export const permissionFilter =
  (needsNoPermission: (request: PermissionRequest) => boolean): Filter =>
  (tap, { everyTool }) =>
    everyTool ? tap : (request) => (needsNoPermission(request as PermissionRequest) ? undefined : tap(request))
