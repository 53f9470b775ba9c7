import * as z from 'zod'
import type { RunningMember, Swarm } from '../../core/index.js'

const MOVED =
  'You now run on another machine. Changes to files that you made in your last turn, or outside a worktree, may be gone, whatever your history says. Check them before you go on.'

/** Returns the way to note where a member starts. One that has moved is warned. */
export function watchMoves(swarm: Swarm): (name: string, running: RunningMember) => void {
  const log = swarm.store('nats-places', z.tuple([z.string(), z.string()]))
  let places: Map<string, string> | undefined
  return (name, { place }) => {
    places ??= new Map(log.read())
    const [before, now] = [places.get(name), `${place?.node} ${place?.cwd}`]
    if (before === now) return
    // The team may be ending, and then the next start warns it.
    const told = before === undefined ? Promise.resolve() : swarm.send({ to: name, text: MOVED, delivery: 'silent' })
    told
      .then(() => {
        log.append([name, now])
        places?.set(name, now)
      })
      .catch(() => {})
  }
}
