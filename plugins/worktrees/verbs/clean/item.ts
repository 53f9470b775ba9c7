/** Why something stays. */
export interface Reason {
  why: string
  /** A command that shows it. */
  see: string
}

/** Things that go or stay together. */
export interface Item {
  /** Such as "the branch swarm/crew/ann". */
  what: string
  /** The member whose things they are. */
  name?: string
  keep?: Reason | undefined
  remove?(): Promise<void>
}

const MAX_LISTED = 5

export const some = (all: string[]): string =>
  all.slice(0, MAX_LISTED).join(', ') + (all.length > MAX_LISTED ? `, and ${all.length - MAX_LISTED} more` : '')

/** One word for a shell. */
export const word = (text: string): string => (/^[\w./@:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`)
