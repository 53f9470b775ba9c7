import type { Swarm } from '../../core/index.js'
import { landingRecord, LANDINGS_LOG, latestLandings, type LandingRecord } from '../../lib/landings.js'
import { accountOf } from './message.js'

/** The host's notes of the landings. */
export class Records {
  readonly #swarm: Swarm
  #opened: { read(): Iterable<LandingRecord>; append(record: LandingRecord): void } | undefined
  /** Each member's landings in this turn that came with no account. */
  readonly #unexplained = new Map<string, string[]>()

  constructor(swarm: Swarm) {
    this.#swarm = swarm
  }

  get #log() {
    return (this.#opened ??= this.#swarm.store(LANDINGS_LOG, landingRecord))
  }

  /** Notes a landing before `move` makes it, so that no crash leaves one on `all` with no note. Gives what `move` gave. */
  async around(record: LandingRecord, move: () => Promise<boolean>): Promise<boolean> {
    this.#log.append({ ...record, state: 'begun' })
    let isMoved = false
    try {
      isMoved = await move()
    } finally {
      this.#close(record, isMoved)
    }
    if (isMoved && !record.account)
      this.#unexplained.set(record.member, [...(this.#unexplained.get(record.member) ?? []), record.id])
    return isMoved
  }

  /** Closes the notes that a crash left open. */
  async recover(hasLanded: (commit: string) => Promise<boolean>): Promise<void> {
    for (const record of latestLandings(this.#log.read()))
      if (record.state === 'begun') this.#close(record, await hasLanded(record.commit))
  }

  #close(record: LandingRecord, hasLanded: boolean): void {
    this.#log.append({ ...record, state: hasLanded ? undefined : 'failed' })
  }

  /** Makes a member's later words the account of what it has landed with none. */
  explain(member: string, text: string | undefined): void {
    const ids = this.#unexplained.get(member)
    this.#unexplained.delete(member)
    const account = ids && accountOf(this.#swarm.secrets.redact(text ?? ''))
    if (!account) return
    // Read again, since the user may have undone one meanwhile.
    for (const record of latestLandings(this.#log.read()))
      if (ids.includes(record.id)) this.#log.append({ ...record, account })
  }
}
