import { printable } from '../../core/index.js'
import { ALL } from '../../plugins/worktrees/index.js'
import { UsageError } from '../exit.js'
import { gitBytes, note, noteHidden, noteUnlanded, openRepo, unlandedBy } from './team-repo.js'

/** What `git apply` takes, whatever the user's config says of diffs. */
const AS_PATCH = [
  '--binary',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--unified=3',
  '--submodule=short',
]

export async function diff({ name }: { name?: string }): Promise<void> {
  const team = await openRepo()
  const member = team.names.find((known) => known.toLowerCase() === name?.toLowerCase())
  if (name !== undefined && name !== ALL && !member)
    throw new UsageError(`"${name}" has no worktree. These do: ${team.names.join(', ')}.`)
  const { isTTY } = process.stdout
  const flags = isTTY ? ['--no-color'] : AS_PATCH
  const patch = member
    ? await unlandedBy(team, member, ...flags)
    : await gitBytes(team.repo, ['diff', ...flags, `HEAD...${team.all}`, '--'])
  const hasHidden = member !== undefined && (await noteHidden(team, member))
  // A pipe gets the very bytes, since a file may be in any encoding.
  if (patch.length > 0) process.stdout.write(isTTY ? printable(patch.toString()) : patch)
  else if (!hasHidden)
    note(member ? `${member} has nothing that has not landed.` : `Your branch has all of ${team.all}.`)
  if (!member) await noteUnlanded(team)
}
