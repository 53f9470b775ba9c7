import * as z from 'zod'
import { options } from '../options.js'
import type { Same } from './same.js'

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** Dollars a million tokens. */
export interface Rates {
  input: number
  /** For input that is read from the provider's cache. Default: `input`. */
  cachedInput?: number
  /** For input that is written to the provider's cache. Default: `input`. */
  cacheWrite?: number
  output: number
}

export interface PriceTier extends Rates {
  /** These rates hold for the whole of a call whose input is above this many tokens. */
  above: number
}

export interface Price extends Rates {
  /** Other rates for long inputs. */
  tiers?: PriceTier[]
}

/** The settings of a model. They go with it: a member that names another model inherits none. */
export interface ModelSettings {
  /** Passed to the provider, under its name: `{ anthropic: { thinking: … } }`. */
  providerOptions?: Record<string, Record<string, Json>>
  /** The most tokens that one reply may take. Default: it depends on the provider. */
  maxOutputTokens?: number
  /** The model's context window, in tokens. Default: the catalogue's. */
  contextWindow?: number
  /** What the model costs. Default: the catalogue's price. */
  price?: Price
}

/** The keys that mean the same in a config and in a member's spec. */
export interface MemberSettings extends ModelSettings {
  /** Standing instructions. */
  role?: string
  /** The first job. Without one the member starts idle. */
  prompt?: string
  /** Narrows the tools that need permission to these. The team's own tools stay. Default: all. */
  tools?: string[]
}

const dollars = z.number().nonnegative()
const count = z.int().positive()
const rates = { input: dollars, cachedInput: dollars.optional(), cacheWrite: dollars.optional(), output: dollars }

export const modelSettings = {
  providerOptions: z.record(z.string(), z.record(z.string(), z.json())).optional(),
  maxOutputTokens: count.optional(),
  contextWindow: count.optional(),
  price: options({
    ...rates,
    tiers: z.array(options({ above: z.int().nonnegative(), ...rates })).optional(),
  }).optional(),
}

export const sharedKeys = {
  role: z.string().optional(),
  prompt: z.string().optional(),
  tools: z.array(z.string()).optional(),
  ...modelSettings,
}
true satisfies Same<z.output<z.ZodObject<typeof sharedKeys>>, MemberSettings>
