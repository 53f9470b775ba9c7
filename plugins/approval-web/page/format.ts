import type { Spend } from '../view.js'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const time = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' })

export const count = (number: number): string => compact.format(number)
export const clock = (at: number): string => time.format(at)
export const tokensOf = ({ inputTokens, outputTokens }: Spend): number => inputTokens + outputTokens
export const cost = ({ costUsd }: Spend): string => (costUsd === undefined ? '' : `$${costUsd.toFixed(2)}`)

/** Named colours have a light and a dark shade in the style sheet. */
export const tint = (color = 'muted'): { '--tint': string } => ({
  '--tint': color.startsWith('#') ? color : `var(--${color})`,
})
