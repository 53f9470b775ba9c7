import type * as z from 'zod'
import type { Service } from '../../core/index.js'

export interface HostMethods {
  /** What `handle` returns or throws goes to the caller, as JSON. */
  add<Params>(name: string, params: z.ZodType<Params>, handle: (params: Params) => unknown): void
}

/** Lets a plugin add, in `onStart`, methods that other terminals can call. */
export const hostMethods: Service<HostMethods> = { name: 'control' }
