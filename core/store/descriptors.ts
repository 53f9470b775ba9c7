import type { FileSystem } from '../system.js'

// A quarter of macOS's default limit on open files.
const MAX_OPEN = 64
// So an idle host holds none, and a file that someone has moved or removed is soon found again by its path.
const KEEP_MS = 250

interface Descriptors {
  descriptorOf(path: string): number
  close(path: string): void
  closeAll(): void
}

/** Keeps files open for appending, since opening one costs as much as the write. */
export function keepOpen(fs: FileSystem): Descriptors {
  const open = new Map<string, number>()
  let timer: NodeJS.Timeout | undefined

  function close(path: string): void {
    const descriptor = open.get(path)
    open.delete(path)
    if (descriptor !== undefined) fs.closeSync(descriptor)
  }

  function closeAll(): void {
    clearTimeout(timer)
    timer = undefined
    for (const path of open.keys()) close(path)
  }

  function descriptorOf(path: string): number {
    const known = open.get(path)
    if (known !== undefined) return known
    if (open.size === MAX_OPEN) closeAll()
    const descriptor = fs.openSync(path, 'a', 0o600)
    open.set(path, descriptor)
    timer ??= setTimeout(closeAll, KEEP_MS).unref()
    return descriptor
  }

  return { descriptorOf, close, closeAll }
}
