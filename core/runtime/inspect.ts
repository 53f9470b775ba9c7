import type { Hooks } from '../plugin/hook-types.js'
import { callHook } from '../plugin/hooks.js'
import type { Inspection } from '../shapes/request.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { System } from '../system.js'

/** What it takes to find out what a call would touch. */
export interface Inspector {
  hooks: Hooks
  system: System
}

/** Lets `onInspect` taps add to what is known of a call. */
export const inspectCall = (host: Inspector, member: MemberSpec, call: Inspection): Promise<Inspection> =>
  callHook(host.hooks.onInspect, call, member)
