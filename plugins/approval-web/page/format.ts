import type { Spend } from '../../../lib/view/shape.js'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const time = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' })

export const count = (number: number): string => compact.format(number)
export const clock = (at: number): string => time.format(at)
export const tokensOf = ({ inputTokens, outputTokens }: Spend): number => inputTokens + outputTokens
export const cost = ({ costUsd }: Spend): string => (costUsd === undefined ? '' : `$${costUsd.toFixed(2)}`)
export const isUnpriced = ({ steps, costUsd }: Spend): boolean => steps > 0 && costUsd === undefined

/** Named colours have a light and a dark shade in the style sheet. */
export const tint = (color = 'muted'): { '--tint': string } => ({
  '--tint': color.startsWith('#') ? color : `var(--${color})`,
})
