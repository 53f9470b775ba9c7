import type { Service } from '../../../core/index.js'

/** What became of an undo, in words for the user. */
export interface UndoOutcome {
  isUndone: boolean
  text: string
}

/** Takes a landing out of a team that is not running. The caller holds the team's lock. */
export const undoStopped: Service<(name: string, signal: AbortSignal) => Promise<UndoOutcome>> = {
  name: 'worktrees/undo',
}

/** The host's method that does the same for a running team. */
export const UNDO_METHOD = 'undo'
