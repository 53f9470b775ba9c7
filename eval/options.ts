import { parseArgs } from 'node:util'
import type { Job } from './job.js'

export const SHAPES = ['solo', 'team'] as const
export type Shape = (typeof SHAPES)[number]

/** What every run shares. */
export interface Settings {
  model: string
  provider: string
  baseURL?: string
  contextWindow?: number
  maxOutputTokens?: number
  price?: { input: number; output: number }
  maxSteps: number
  maxMinutes: number
  maxCostUsd?: number
}

export interface Options {
  settings: Settings
  jobs: Job[]
  shapes: Shape[]
  keep: boolean
  json: boolean
}

const DEFAULTS = { maxSteps: 60, maxMinutes: 10 }

export const help = (jobs: Job[]): string => `Usage: npm run eval -- --model provider/id [options]

Runs small jobs with one agent and with a team, and judges each by a hidden check.

  --model provider/id      The model of every member
  --jobs A,B               Of: ${jobs.map(({ name }) => name).join(', ')}. Default: all
  --shapes A,B             Of: ${SHAPES.join(', ')}. Default: both
  --base-url URL           An OpenAI-compatible server, with --model local/ID. Its key, if any, is EVAL_API_KEY
  --context-window N       The model's context, in tokens
  --max-output-tokens N    The longest reply
  --price IN,OUT           Dollars a million tokens
  --max-steps N            Model calls for each run. Default: ${DEFAULTS.maxSteps}
  --max-minutes N          Minutes for each run. Default: ${DEFAULTS.maxMinutes}
  --max-cost-usd N         Dollars for each run. Default: no limit
  --keep                   Keeps each run's folder, and says where
  --json                   Prints one object a line: each run, then each shape's total
  --help

Exits 0 if every run passed, 1 if one failed, and 2 if it could not start.`

const [text, list, flag] = [{ type: 'string' }, { type: 'string', multiple: true }, { type: 'boolean' }] as const
const FLAGS = {
  model: text,
  jobs: list,
  shapes: list,
  'base-url': text,
  'context-window': text,
  'max-output-tokens': text,
  price: text,
  'max-steps': text,
  'max-minutes': text,
  'max-cost-usd': text,
  keep: flag,
  json: flag,
  help: { ...flag, short: 'h' },
}

/** Nothing, if help is asked for. */
export function parseOptions(args: string[], jobs: Job[]): Options | undefined {
  const { values } = parseArgs({ args, options: FLAGS })
  if (values.help) return
  const { model = '', 'base-url': baseURL, keep = false, json = false } = values
  const provider = /^([^/\s]+)\/\S/.exec(model)?.[1]
  if (!provider) throw new Error(`Pass --model provider/id, such as ollama/qwen3${model && `, not "${model}"`}.`)
  if (baseURL !== undefined && !(/^https?:\/\//.test(baseURL) && URL.canParse(baseURL)))
    throw new Error(`--base-url takes a URL such as http://127.0.0.1:8080/v1, not "${baseURL}".`)

  function positive(name: keyof typeof FLAGS, kind: 'number' | 'whole number'): number | undefined {
    if (values[name] === undefined) return
    const value = Number(values[name])
    if (value > 0 && (kind === 'number' ? Number.isFinite(value) : Number.isSafeInteger(value))) return value
    throw new Error(`--${name} takes a ${kind} above 0, not "${values[name]}".`)
  }
  const settings = {
    model,
    provider,
    baseURL,
    contextWindow: positive('context-window', 'whole number'),
    maxOutputTokens: positive('max-output-tokens', 'whole number'),
    price: values.price === undefined ? undefined : priceOf(values.price),
    maxSteps: positive('max-steps', 'whole number') ?? DEFAULTS.maxSteps,
    maxMinutes: positive('max-minutes', 'number') ?? DEFAULTS.maxMinutes,
    maxCostUsd: positive('max-cost-usd', 'number'),
  }
  return {
    settings,
    jobs: chosen('jobs', values.jobs, jobs, ({ name }) => name),
    shapes: chosen('shapes', values.shapes, [...SHAPES], String),
    keep,
    json,
  }
}

function priceOf(given: string): Settings['price'] {
  const [, input, output] = /^(\d*\.?\d+),(\d*\.?\d+)$/.exec(given) ?? []
  if (!input) throw new Error(`--price takes dollars a million tokens in and out, such as 3,15, not "${given}".`)
  return { input: Number(input), output: Number(output) }
}

function chosen<T>(option: string, given: string[] | undefined, all: T[], nameOf: (each: T) => string): T[] {
  if (!given) return all
  return [...new Set(given.flatMap((names) => names.split(',')))].map((name) => {
    const found = all.find((each) => nameOf(each) === name.trim())
    if (!found) throw new Error(`--${option} has no "${name}". Choose from: ${all.map(nameOf).join(', ')}.`)
    return found
  })
}
