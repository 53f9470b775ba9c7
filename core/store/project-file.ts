import { join } from 'node:path'
import * as z from 'zod'
import { SwarmError } from '../errors.js'
import type { FileSystem } from '../system.js'
import { createOnce, readJson, toJson, type Disk } from './disk.js'
import { projectDir, teamFilePath, teamPaths, type TeamPaths } from './layout.js'

/** Lets commands find a project's team without executing its config. */
export const projectFile = z.object({
  root: z.string(),
  team: z.string(),
  /** Maps a config's name to the one it got. */
  names: z.record(z.string(), z.string()),
  folderId: z.string().optional(),
})
export type ProjectFile = z.infer<typeof projectFile>

export const PROJECT_FILE = 'project.json'
export const projectFilePath = (home: string, root: string): string => join(projectDir(home, root), PROJECT_FILE)

export const readProjectFile = (fs: FileSystem, home: string, root: string): ProjectFile | undefined =>
  readJson(fs, projectFilePath(home, root), projectFile)

/** Stays with a folder that is renamed or moved on its disk. An inode's number alone is soon given to another. */
export function folderIdOf(fs: FileSystem, path: string): string | undefined {
  const stat = fs.statSync(path, { throwIfNoEntry: false })
  return stat?.birthtimeMs ? `${stat.ino}:${stat.birthtimeMs}` : undefined
}

export function recordTeamName(disk: Disk, { home, root }: TeamPaths, wanted: string, team: string): void {
  const names = { ...readProjectFile(disk.fs, home, root)?.names, [wanted]: team }
  disk.replace(projectFilePath(home, root), toJson({ root, team, names, folderId: folderIdOf(disk.fs, root) }))
}

const owned = z.object({ projectRoot: z.string().optional() })
const claimPath = (paths: TeamPaths): string => join(paths.team, 'host', 'claim')

export const ownerOf = (fs: FileSystem, paths: TeamPaths): string | undefined =>
  (readJson(fs, teamFilePath(paths), owned) ?? readJson(fs, claimPath(paths), owned))?.projectRoot

/** The name that this project's team has: the one it wants, or that with a number if another project owns it. */
export function teamNameFor(fs: FileSystem, home: string, root: string, wanted: string): string {
  const isFree = (name: string): boolean => (ownerOf(fs, teamPaths(home, root, name)) ?? root) === root
  const kept = new Map(Object.entries(readProjectFile(fs, home, root)?.names ?? {})).get(wanted)
  let name = kept ?? wanted
  for (let n = 2; !isFree(name); n++) name = `${wanted}-${n}`
  return name
}

/** Makes the name this project's. Of projects that chose it at once, all but one get `NAME_TAKEN`, and would now choose another. */
export function claimName(fs: FileSystem, paths: TeamPaths, name: string): void {
  if (ownerOf(fs, paths) === undefined) createOnce(fs, claimPath(paths), toJson({ projectRoot: paths.root }))
  const owner = ownerOf(fs, paths) ?? paths.root
  if (owner !== paths.root)
    throw new SwarmError(
      'NAME_TAKEN',
      `The project at ${owner} has just taken the name ${name}. Start the team again, and it gets another.`,
    )
}
