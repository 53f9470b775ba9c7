import { listOf, type Landing } from './taken.js'

/** What became of the landings when `all` was rebuilt, apart from those that were simply carried over or taken. */
export interface News {
  /** Once taken by a commit that the user has left, and now on `all` again. */
  restored: Landing[]
  /** The same, but made for another line of history, and so set aside. */
  strays: Landing[]
  conflicts: Landing[]
  /** Where the first of `conflicts` conflicts. */
  files: string[]
  edited: Landing[]
}

const MAX_FILES = 20

export function warningsOf({ restored, strays, conflicts, files, edited }: News, all: string, aside: string): string[] {
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : ''
  const kinds: [Landing[], string][] = [
    [restored, `The project's last commit no longer has this landed work, so it is back on ${all}`],
    [
      strays,
      `The project's last commit has neither this landed work nor the commit that it was made for, so it is no longer on ${all}. It is set aside on the branch ${aside}`,
    ],
    [
      conflicts,
      `Landed work conflicts with the project's last commit, in ${files.slice(0, MAX_FILES).join(', ')}${more}. That landing, and any later ones since they may depend on it, are no longer on ${all}. They are set aside on the branch ${aside}`,
    ],
    [
      edited,
      `The project has an edited copy of this landed work, so it is not applied again. The original is on the branch ${aside}`,
    ],
  ]
  return kinds.filter(([landings]) => landings.length > 0).map(([landings, text]) => `${text}:${listOf(landings)}`)
}
