import { USER, type Swarm } from '../../core/index.js'

/** Calls `begin` whenever a job may start: with the host, and when the user writes to a quiet team. */
export function tapJobs({ hooks, status }: Swarm, begin: (isNewJob: boolean) => Promise<void>): void {
  let isQuiet = false
  let begun = Promise.resolve()
  hooks.onRun.tap('worktrees', ({ isNew }) => begin(isNew || status.read().status === 'done'))
  hooks.onEvent.tap('worktrees', ({ type }) => {
    if (type === 'quiet' || type === 'turn_start') isQuiet = type === 'quiet'
  })
  hooks.onMessage.tap('worktrees', async ({ from }) => {
    if (from !== USER) return undefined
    if (isQuiet) begun = begin(true)
    await begun
    return undefined
  })
}
