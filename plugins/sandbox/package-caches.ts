// Linux, in the relay. Test runners and bundlers write in node_modules, and Vite fails if it can't.
import fs from 'node:fs'
import { basename, join } from 'node:path'

const CACHES = ['.cache', '.vite', '.vite-temp', '.tmp']

/** Options for bwrap that put empty caches, which last as long as the sandbox, in each read-only `node_modules`. */
export const cacheMounts = (readOnly: string[]): string =>
  readOnly
    .filter((path) => basename(path) === 'node_modules')
    .flatMap((folder) => CACHES.map((name) => join(folder, name)))
    .filter(makeMountPoint)
    .map((path) => ` --tmpfs '${path.replaceAll("'", `'\\''`)}'`)
    .join('')

function makeMountPoint(path: string): boolean {
  try {
    fs.mkdirSync(path, { recursive: true })
    return fs.lstatSync(path).isDirectory()
  } catch {
    // The user can't write there either.
    return false
  }
}
