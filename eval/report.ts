import { printable, type RunStatus, type Usage } from 'swarmup'
import type { Shape } from './options.js'

interface Figures {
  shape: Shape
  usage: Usage
  /** Calls that would have asked a person. */
  prompts: number
  minutes: number
}

export interface Run extends Figures {
  type: 'run'
  job: string
  /** The judge's word alone, however the team ended. */
  passed: boolean
  /** What the judge found wrong. */
  fault?: string
  status: RunStatus | 'crashed'
  /** Why the status is not `done`. */
  reason?: string
  /** Under `--keep`. */
  folder?: string
}

export interface Total extends Figures {
  type: 'total'
  passes: number
  runs: number
}

export const NO_USAGE: Usage = { steps: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 }

export const addUsage = (a: Usage, b: Usage): Usage => ({
  steps: a.steps + b.steps,
  inputTokens: a.inputTokens + b.inputTokens,
  cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  costUsd: (a.costUsd ?? b.costUsd) === undefined ? undefined : (a.costUsd ?? 0) + (b.costUsd ?? 0),
})

export function totals(runs: Run[]): Total[] {
  return [...new Set(runs.map(({ shape }) => shape))].map((shape) => {
    const own = runs.filter((run) => run.shape === shape)
    const sum = (of: (run: Run) => number): number => own.reduce((total, run) => total + of(run), 0)
    return {
      type: 'total',
      shape,
      passes: sum(({ passed }) => Number(passed)),
      runs: own.length,
      usage: own.map(({ usage }) => usage).reduce(addUsage),
      prompts: sum(({ prompts }) => prompts),
      minutes: sum(({ minutes }) => minutes),
    }
  })
}

// Rows print as they come, so the widths are fixed. A negative one aligns left.
const WIDTHS = [-10, -5, -6, 5, 10, 10, 8, 7, 7]
const columns = (cells: string[]): string =>
  WIDTHS.map((width, at) => (cells[at] ?? '')[width < 0 ? 'padEnd' : 'padStart'](Math.abs(width))).join('  ')

export const HEAD = columns([
  'JOB',
  'SHAPE',
  'PASSED',
  'CALLS',
  'TOKENS IN',
  'TOKENS OUT',
  'COST',
  'PROMPTS',
  'MINUTES',
])

export function row(entry: Run | Total): string {
  const { steps, inputTokens, outputTokens, costUsd } = entry.usage
  return columns([
    entry.type === 'run' ? entry.job : 'total',
    entry.shape,
    entry.type === 'total' ? `${entry.passes}/${entry.runs}` : entry.passed ? 'yes' : 'no',
    ...[steps, inputTokens, outputTokens].map((count) => count.toLocaleString('en')),
    costUsd === undefined ? '-' : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`,
    String(entry.prompts),
    entry.minutes.toFixed(1),
  ])
}

/** What the table has no room for: why a run failed or was cut short, and where it is kept. */
export function notes({ job, shape, fault, status, reason, folder }: Run): string[] {
  return [
    status !== 'done' && `ended as ${status}${reason ? `: ${reason}` : ''}`,
    fault && `failed: ${fault}`,
    folder && `is kept in ${folder}`,
  ].flatMap((note) => (note ? printable(`${job} (${shape}) ${note}`).replace(/\s+/g, ' ') : []))
}
