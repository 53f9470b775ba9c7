import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'

const PREFIX = 'swarm-socket-'
// A socket's path may have 103 bytes. This leaves room for the folder's name and 20 bytes of the socket's.
const LONGEST_PARENT = 60

/** Makes a folder that only the user can open, and whose path is short enough for a socket with a name of 20 bytes. */
export function makeSocketFolder(): string {
  const parent = Buffer.byteLength(tmpdir()) <= LONGEST_PARENT ? tmpdir() : '/tmp'
  return mkdtempSync(join(resolve(parent), PREFIX))
}

/** Leaves alone a path that `makeSocketFolder` could not have made: it may come from a file that was edited. */
export function removeSocketFolder(folder: string): void {
  if (basename(folder).startsWith(PREFIX)) rmSync(folder, { recursive: true, force: true })
}
