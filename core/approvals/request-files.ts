import { join } from 'node:path'
import { ifThere, readJson, toJson, type Disk } from '../store/disk.js'
import { requestDir, type TeamPaths } from '../store/layout.js'
import type { FileSystem } from '../system.js'
import { permissionRequest, type PermissionRequest } from '../shapes/request.js'

const pathOf = (paths: TeamPaths, which: 'pending' | 'resolved', id: string): string =>
  join(requestDir(paths, which), `${id}.json`)

/** Writes a request under `pending`, or moves it to `resolved`. */
export function saveRequest(disk: Disk, paths: TeamPaths, request: PermissionRequest): void {
  const isPending = request.status === 'pending'
  disk.replace(pathOf(paths, isPending ? 'pending' : 'resolved', request.id), toJson(request))
  if (!isPending) dropPending(disk, paths, request.id)
}

export const dropPending = (disk: Disk, paths: TeamPaths, id: string): void => disk.remove(pathOf(paths, 'pending', id))

/** Oldest first. */
export function readPending(fs: FileSystem, paths: TeamPaths): PermissionRequest[] {
  const dir = requestDir(paths, 'pending')
  return (ifThere(() => fs.readdirSync(dir)) ?? [])
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson(fs, join(dir, name), permissionRequest) ?? [])
    .toSorted((a, b) => a.createdAt - b.createdAt)
}

export const readResolved = (fs: FileSystem, paths: TeamPaths, id: string): PermissionRequest | undefined =>
  /^[\w-]{1,200}$/.test(id) ? readJson(fs, pathOf(paths, 'resolved', id), permissionRequest) : undefined
