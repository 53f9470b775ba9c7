import fs from 'node:fs'
import { join } from 'node:path'
import { messageOf, printable, SwarmError, type StoredTeam, type VerbContext } from '../../../../core/index.js'
import { ALL, placesOf, type Places } from '../../../../lib/worktree-places.js'
import { cleanedMark } from '../repo.js'
import { note } from '../terminal.js'
import { word, type Item } from './item.js'
import { gitAt } from './loose-files.js'
import { survey } from './survey.js'

export async function clean({ dryRun }: { dryRun?: boolean | undefined }, context: VerbContext): Promise<number> {
  context.requireUser()
  const team = context.findTeam({ orDeleted: true }) ?? context.team()
  if ((await team.hostPid()) !== undefined)
    throw new SwarmError(
      'ALREADY_RUNNING',
      `Team ${team.name} is running, so nothing was removed. End it with \`swarm down\`, and run \`swarm clean\` again.`,
    )
  const isDeleted = !fs.existsSync(team.paths.team)
  const release = await team.lock()
  try {
    return await sweep(team, Boolean(dryRun), (line) => context.print(printable(line)))
  } finally {
    release()
    // Taking the lock made the team's folder again.
    if (isDeleted && !context.findTeam()) await team.delete()
  }
}

async function sweep(team: StoredTeam, isDryRun: boolean, print: (line: string) => void): Promise<number> {
  const places = placesOf(fs, team.name, team.paths)
  const inRepo = await repoItems(team, places)
  const items = [...inRepo, ...asideItems(places), ...outputItems(team, inRepo)]
  if (items.length === 0) print(`Team ${team.name} has nothing to clean up.`)
  const kept = items.filter(({ keep }) => keep)

  for (const { what, remove } of items.filter(({ keep }) => !keep))
    try {
      if (!isDryRun) await remove?.()
      print(`${isDryRun ? 'Would remove' : 'Removed'} ${what}`)
    } catch (error) {
      // What comes later, such as `all`, is needed while this stays.
      note(`Could not remove ${what}. ${messageOf(error)}\nMend that, and run \`swarm clean\` again.`)
      return 1
    }
  for (const { what, keep } of kept)
    for (const line of [`${isDryRun ? 'Would keep' : 'Kept'} ${what}`, `  Why: ${keep?.why}`, `  See: ${keep?.see}`])
      print(line)

  if (isDryRun || inRepo.length === 0) return 0
  fs.writeFileSync(cleanedMark(team), '', { mode: 0o600 })
  if (fs.existsSync(places.folder) && fs.readdirSync(places.folder).length === 0) fs.rmdirSync(places.folder)
  return 0
}

async function repoItems(team: StoredTeam, places: Places): Promise<Item[]> {
  const { repo, folder } = places
  const unjudged = (why: string): Item[] =>
    fs.existsSync(folder)
      ? [{ name: ALL, what: `the worktrees in ${folder}`, keep: { why, see: `ls ${word(folder)}` } }]
      : []
  if (!repo) return unjudged('the project is no longer in a git repository')
  return survey(team, places, gitAt(repo)).catch((error: unknown) => {
    if (error instanceof SwarmError && error.code === 'NO_GIT') return unjudged('git is not installed')
    throw error
  })
}

function asideItems({ folder }: Places): Item[] {
  const aside = `${folder}.aside`
  if (!fs.existsSync(aside) || fs.readdirSync(aside).length === 0) return []
  const why = 'it has the files of worktrees that the repo no longer knows'
  return [{ what: `the folder ${aside}`, keep: { why, see: `ls ${word(aside)}` } }]
}

/** A member's saved output stays while its work does. One with no worktree, such as the lead, follows `all`. */
function outputItems({ paths }: StoredTeam, inRepo: Item[]): Item[] {
  const top = join(paths.team, 'output')
  return (fs.existsSync(top) ? fs.readdirSync(top) : []).map((member) => {
    const folder = join(top, member)
    const owner = inRepo.some(({ name }) => name === member) ? member : ALL
    const isNeeded = inRepo.some(({ name, keep }) => name === owner && keep)
    return {
      what: `the saved output in ${folder}`,
      keep: isNeeded ? { why: 'it belongs to work that stays', see: `ls ${word(folder)}` } : undefined,
      remove: () => fs.promises.rm(folder, { recursive: true, force: true }),
    }
  })
}
