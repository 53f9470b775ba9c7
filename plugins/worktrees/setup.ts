import { commitOf } from './git.js'
import { SETUP } from './staging.js'
import type { Transfer } from './transfer.js'

/** The files from before a `setup` that has not ended. */
const BEFORE = 'refs/worktree/swarm-before-setup'

/** Runs `setup`, and records what it changed, also if it fails or was once cut off. */
export async function recordSetup(own: Transfer, run: () => Promise<unknown>): Promise<void> {
  const { git, tree } = own
  const before = (await commitOf(git, BEFORE)) ?? (await git('commit-tree', await tree(), '-m', 'Before setup'))
  await git('update-ref', BEFORE, before)
  try {
    await run()
  } finally {
    await recordSince(own, before)
    await git('update-ref', '-d', BEFORE)
  }
}

/** Counts all changes since a commit as made by `setup`. */
export async function recordSince({ git, tree }: Transfer, before: string): Promise<void> {
  await git('update-ref', '-d', SETUP)
  const after = await git('commit-tree', await tree(), '-p', before, '-m', 'Setup')
  // Only a reflog keeps another worktree's `git gc` from pruning it.
  await git('update-ref', '--create-reflog', SETUP, after)
}
