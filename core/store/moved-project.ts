import { basename, dirname, join } from 'node:path'
import { SwarmError } from '../errors.js'
import type { FileSystem, System } from '../system.js'
import { ifThere, readJson, toJson, type Disk } from './disk.js'
import { runningHost } from './host-lock.js'
import { projectDir, teamFilePath, teamPaths, type TeamPaths } from './layout.js'
import {
  folderIdOf,
  ownerOf,
  PROJECT_FILE,
  projectFile,
  projectFilePath,
  readProjectFile,
  type ProjectFile,
} from './project-file.js'
import { readTeamFile } from './team-file.js'

/** The state of a project whose folder is no longer where it was. */
export interface Move {
  from: ProjectFile
  /** Its team that this config stands for, if it had one. */
  team?: string
  /** Whether it is known to be this project's. */
  isCertain: boolean
}

interface Search {
  home: string
  root: string
  /** The name that the config would ask for in a folder. */
  nameIn(root: string): string
  /** Where the user says that the project was. */
  movedFrom?: string
}

/** For a project with no state of its own, the state that it may have left under another path. Writes nothing. */
export function findMove(fs: FileSystem, { home, root, nameIn, movedFrom }: Search): Move | undefined {
  const own = readProjectFile(fs, home, root)
  if (own && (movedFrom === undefined || !readProjectFile(fs, home, movedFrom) || movedFrom === root)) return undefined
  if (own)
    throw new SwarmError('MOVED', `A team has already run in ${root}, so it can't take over that of ${movedFrom}.`)
  const left = leftBehind(fs, home)
  const id = folderIdOf(fs, root)
  function teamOf({ names, root: old }: ProjectFile): string | undefined {
    const name = new Map(Object.entries(names)).get(nameIn(old))
    // The team may have been deleted, and its name given to another project.
    const owner = name && ownerOf(fs, teamPaths(home, old, name))
    return owner === old || owner === root ? name : undefined
  }
  const same = left.find((old) => (movedFrom === undefined ? id && old.folderId === id : old.root === movedFrom))
  if (same) return { from: same, team: teamOf(same), isCertain: true }
  if (movedFrom !== undefined)
    throw new SwarmError('MOVED', `No team has run in ${movedFrom}, or its folder is still there. Check the path.`)
  // A move to another disk changes the id, and older state has none.
  const isAlike = (old: ProjectFile): boolean =>
    nameIn(old.root) === nameIn(root) || (!old.folderId && dirname(old.root) === dirname(root))
  const alike = left.find((old) => teamOf(old) && isAlike(old) && !fs.existsSync(old.root))
  return alike && { from: alike, team: teamOf(alike), isCertain: false }
}

/** The same for a folder or one above it, when the config can't be asked for the team's name. The folder's name stands in. */
export function findMoveAbove(fs: FileSystem, home: string, cwd: string): Move | undefined {
  const left = leftBehind(fs, home)
  for (let root = cwd; root !== dirname(root); root = dirname(root)) {
    const id = folderIdOf(fs, root)
    const same = left.find(({ folderId }) => id && folderId === id)
    const from = same ?? left.find((old) => basename(old.root) === basename(root) && !fs.existsSync(old.root))
    if (from) return { from, team: from.team, isCertain: from === same }
  }
  return undefined
}

function leftBehind(fs: FileSystem, home: string): ProjectFile[] {
  const top = join(home, 'projects')
  const hasLeft = ({ root, folderId }: ProjectFile): boolean =>
    !fs.existsSync(root) ||
    fs.realpathSync(root) !== root ||
    (folderId ?? folderIdOf(fs, root)) !== folderIdOf(fs, root)
  return (ifThere(() => fs.readdirSync(top)) ?? []).flatMap((name) => {
    try {
      const project = readJson(fs, join(top, name, PROJECT_FILE), projectFile)
      return project && hasLeft(project) ? [project] : []
    } catch {
      // Another project's damage must not stop this one.
      return []
    }
  })
}

/** Gives a moved project its teams, and what plugins keep for it. The old record goes last, so the next start finishes what a crash cut off. */
export async function carryOver(
  system: System,
  disk: Disk,
  { home, root }: TeamPaths,
  from: ProjectFile,
  names: ProjectFile['names'],
): Promise<void> {
  const { fs } = system
  const teams = Object.values(from.names)
    .map((name) => teamPaths(home, root, name))
    .filter((paths) => readTeamFile(fs, paths)?.projectRoot === from.root)
  for (const paths of teams) {
    const pid = await runningHost(system, paths)
    if (pid !== undefined)
      throw new SwarmError(
        'ALREADY_RUNNING',
        `This project was moved from ${from.root} while its team ran, as process ${pid}. End that with \`kill ${pid}\`, and \`swarm up\` resumes the team here.`,
      )
  }
  const [before, now] = [basename(projectDir(home, from.root)), basename(projectDir(home, root))]
  // Any folder of the home may hold one for each project, but for the two whose folders are named after teams.
  const tops = fs
    .readdirSync(home)
    .filter((top) => top !== 'teams' && top !== 'tasks' && fs.existsSync(join(home, top, before)))
  for (const top of tops) moveEntries(disk, join(home, top, before), join(home, top, now))
  for (const paths of teams)
    disk.replace(teamFilePath(paths), toJson({ ...readTeamFile(fs, paths), projectRoot: root, movedFrom: from.root }))
  disk.replace(projectFilePath(home, root), toJson({ ...from, root, names: { ...from.names, ...names } }))
  disk.remove(projectFilePath(home, from.root))
}

function moveEntries({ fs, warn }: Disk, from: string, to: string): void {
  for (const name of ifThere(() => fs.readdirSync(from)) ?? []) {
    if (name === PROJECT_FILE) continue
    fs.mkdirSync(to, { recursive: true, mode: 0o700 })
    if (fs.existsSync(join(to, name))) warn(`${join(from, name)} stays where it is, since ${join(to, name)} exists.`)
    else fs.renameSync(join(from, name), join(to, name))
  }
}
