/** A holder gives way after this long, if others wait. Reading a full context back takes a few milliseconds. */
const SHARE_MS = 3000
/** So does one that has waited this long for a tool, a person or its provider. */
const WAIT_MS = 500

/** One member's claim to hold a large context in memory. */
export interface Place {
  /** Call between steps. If the member must wait its turn, its context is dropped meanwhile. */
  claim(signal: AbortSignal): Promise<void> | undefined
  /** Set while the context is in use, when it can't be dropped. */
  setBusy(isBusy: boolean): void
  leave(): void
}

interface Member {
  drop(): void
  heldSince: number
  waitsSince?: number
}

/** Bounds the large contexts that a process holds at once. First come, first served. */
export function createPlaces(count: number): (drop: () => void) => Place {
  const holders = new Set<Member>()
  const queue = new Map<Member, () => void>()
  let patrol: NodeJS.Timeout | undefined

  function leave(member: Member): void {
    holders.delete(member)
    queue.delete(member)
    for (const [next, enter] of queue) {
      if (holders.size === count) return
      queue.delete(next)
      hold(next)
      enter()
    }
    clearInterval(patrol)
    patrol = undefined
  }

  function hold(member: Member): void {
    member.heldSince = member.waitsSince = Date.now()
    holders.add(member)
  }

  function evictWaiting(): void {
    for (const member of holders) {
      if (queue.size === 0 || Date.now() - (member.waitsSince ?? Infinity) < WAIT_MS) continue
      member.drop()
      leave(member)
    }
  }

  function claim(member: Member, signal: AbortSignal): Promise<void> | undefined {
    if (holders.has(member) && (queue.size === 0 || Date.now() - member.heldSince < SHARE_MS)) return undefined
    if (holders.has(member)) leave(member)
    if (holders.size < count) return void hold(member)
    signal.throwIfAborted()
    member.drop()
    patrol ??= setInterval(evictWaiting, WAIT_MS / 2)
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason)
      signal.addEventListener('abort', abort)
      queue.set(member, () => {
        signal.removeEventListener('abort', abort)
        resolve()
      })
    })
  }

  return (drop) => {
    const member: Member = { drop, heldSince: 0 }
    return {
      claim: (signal) => claim(member, signal),
      setBusy: (isBusy) => void (member.waitsSince = isBusy ? undefined : Date.now()),
      leave: () => leave(member),
    }
  }
}
