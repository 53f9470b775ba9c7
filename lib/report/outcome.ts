import type { RunSummary, Unmerged } from './shape.js'

/** Each completes "The run …". */
export const OUTCOMES: Record<RunSummary['status'], string> = {
  done: 'is done',
  stopped: 'was stopped before it finished',
  failed: 'failed',
  stalled: 'stalled: work is open or has not landed, and nobody can move',
  budget: 'reached a limit of its budget',
  needs_approval: 'needs your approval to go on',
  running: 'is under way',
  interrupted: 'was interrupted: its host died before it finished',
}

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`

export const awaiting = ({ landings, files }: Unmerged): string =>
  `${count(landings.length, 'landing')} (${count(files.length, 'file')}) ${landings.length === 1 ? 'awaits' : 'await'} merging`
