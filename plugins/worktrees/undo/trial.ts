import { join, relative } from 'node:path'
import type { Swarm } from '../../../core/index.js'
import { mustPass } from '../../../lib/must-pass.js'
import { removeFolder } from '../../../lib/remove-folder.js'
import { containment } from '../../../lib/services/containment.js'
import { ALL, type Places } from '../../../lib/worktree-places.js'
import type { Checkouts } from '../checkouts.js'
import { makeWorktree } from '../making.js'

export interface Trial {
  commit: string
  /** The commands are contained as this member's are. */
  author: string
  setup: string | undefined
  verify: string
  signal: AbortSignal
}

/** Runs `setup` and `verify` on a commit. The checkout is new, so nothing that undone work built can make them pass. */
export async function tryOut(swarm: Swarm, places: Places, checkouts: Checkouts, trial: Trial): Promise<void> {
  const { commit, author, setup, verify, signal } = trial
  const folder = `${places.folder}.undo`
  const cwd = join(folder, relative(places.worktree(ALL), places.projectIn(ALL)))
  const unsandboxed = swarm.use(containment)?.covers({ name: author }) === false
  const exec: Swarm['members']['exec'] = (_, request) => swarm.execApart(folder, { ...request, unsandboxed })
  async function remove(): Promise<void> {
    await removeFolder(swarm, folder)
    await checkouts.inRepo(() => checkouts.repo.attempt('worktree', 'remove', '-f', '-f', folder))
  }

  // A killed undo may have left one.
  await remove()
  try {
    await checkouts.inRepo(() => makeWorktree(swarm, checkouts.repo, folder, async () => ['--detach', commit]))
    if (setup) await mustPass({ members: { exec } }, author, 'The `setup` of worktrees()', setup, { cwd, signal })
    await mustPass({ members: { exec } }, author, 'The check', verify, { cwd, signal })
  } finally {
    await remove()
  }
}
