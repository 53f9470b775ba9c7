import { messageOf, type Owed, type Swarm } from '../../core/index.js'
import { tasksService } from '../../lib/services/tasks.js'
import type { Ignored } from './ignored.js'
import type { Landing } from './landing.js'
import { memberSet } from './member-set.js'

const NAME = 'worktrees'

export interface Turns {
  /** A turn begins, which may leave work behind. */
  open(name: string): void
  /** All that the member did has landed, or was set aside on purpose. What `verify` left in its worktree is not work. */
  close(name: string): void
}

/** Keeps a run from being done while a member that worked in it, on the roster or not, has work that did not land. */
export function oweUnlanded(
  swarm: Swarm,
  landing: Landing,
  ignored: Ignored,
  mayLand: (name: string) => boolean,
): Turns {
  const open = memberSet(swarm, 'worktrees-open')

  /** Completes "NAME owes …". */
  async function debtOf(name: string): Promise<string | undefined> {
    try {
      // A member on another machine can't be asked once it has stopped.
      const hidden = await ignored.list(name).catch(() => [])
      const files = hidden.length > 0 ? ` (git ignores ${hidden.join('; ')})` : ''
      // With no `verify` that could rely on them, ignored files alone are scratch.
      if (!(await landing.hasUnlanded(name)) && !(files && swarm.use(tasksService)?.hasVerify())) {
        if (files && open.has(name)) {
          swarm.emit({
            type: 'notice',
            level: 'warning',
            member: name,
            text: `${name} wrote files that did not land${files}.`,
          })
          open.delete(name)
        }
        return undefined
      }
      return `work that has not landed${files}. \`swarm diff ${name}\` shows it. To go on without it, give a new goal`
    } catch (error) {
      return `work that may not have landed (${messageOf(error)}). Try \`swarm diff ${name}\``
    }
  }

  swarm.hooks.onRun.tap(NAME, async ({ isNew }) => {
    for (const name of isNew ? open.list() : []) {
      open.delete(name)
      if (!(await debtOf(name))) continue
      const text = `${name} has work from an earlier goal that has not landed. \`swarm diff ${name}\` shows it.`
      swarm.emit({ type: 'notice', level: 'warning', text })
    }
  })
  swarm.hooks.onQuiet.tap(NAME, async (quiet) => {
    const owed: Owed[] = []
    for (const member of open.list()) {
      const what = await debtOf(member)
      const reminder = 'Your changes have not landed. Finish or undo them, and end your turn.'
      if (what) owed.push({ member, what, ...(mayLand(member) && { reminder }) })
    }
    return { ...quiet, owed: [...quiet.owed, ...owed] }
  })
  return { open: open.add, close: open.delete }
}
