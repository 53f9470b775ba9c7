import type { MemberSpec } from '../../core/index.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { wayToMend } from './mending.js'
import type { FileChange } from './tree-diff.js'

const MAX_FILES = 30
const MAX_PATH_CHARS = 200

/** The diff needs no folder but the member's own and only reads, so every mode runs it unasked. */
export function instructions(member: MemberSpec, { folder, branch, base, projectIn }: Places): string {
  const { worktreePath, node, isLead, mode } = member
  const lines = [
    '# Worktrees',
    node
      ? `You run on another machine, and can't read other members' worktrees. Their work lands on the branch ${branch(ALL)}.`
      : `Members with a worktree work in ${folder}/NAME, which you may read. Their work lands on the branch ${branch(ALL)}, whose checkout, for reading and testing only, is ${projectIn(ALL)}. It reaches the project's own folder only when the user merges it.`,
    !node && `To see what has landed: \`git diff ${base} ${branch(ALL)}\``,
    worktreePath &&
      'Change only your own worktree. Your work is committed and landed for you when you complete a task, or, if you hold none, when you send mail or end your turn. The `note` that completes a task is its commit body: say what changed and why. Every file that git does not ignore lands, so delete scratch files first. Landed work is merged in for you. Do not commit, merge or switch branches.',
    isLead &&
      !node &&
      `To test landed work: \`cd ${projectIn(ALL)} && COMMAND\`. That checkout is there from the first landing on, and the project's setup runs in it for you. What you change in it never lands.`,
    isLead && wayToMend(member, mode),
  ]
  return lines.filter(Boolean).join('\n')
}

/** New files come first, since a stray one is what an author most needs to see. */
export function listLanded(files: FileChange[]): string {
  const shown = files
    .toSorted((a, b) => Number(Boolean(a.before)) - Number(Boolean(b.before)))
    .slice(0, MAX_FILES)
    .map(({ path, before, after }) => {
      const name = JSON.stringify(path.slice(-MAX_PATH_CHARS)).slice(1, -1)
      return `${name}${before ? (after ? '' : ' (deleted)') : ' (new)'}`
    })
  return shown.join(', ') + (files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '')
}
