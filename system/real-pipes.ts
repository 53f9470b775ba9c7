// Node's pipes to a child are sockets. Linux can't open a socket by name, so `echo > /dev/stderr` would fail on them.
import { constants, openSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { shellOutput } from './shell-output.js'

export interface Pipe {
  reader: Socket
  /** The descriptor for the child. Close it once the child has started. */
  writer: number
}

const MAKE = 'dir=$(mktemp -d) && mkfifo "$dir/out" "$dir/err" && printf %s "$dir"'

/** One for stdout and one for stderr. There are none where sockets do, or the temp folder takes none. */
export async function realPipes(): Promise<Pipe[]> {
  const dir = process.platform === 'linux' && (await shellOutput(MAKE, { TMPDIR: tmpdir() }))
  if (!dir) return []
  try {
    return ['out', 'err'].map((name) => {
      const fd = openSync(join(dir, name), constants.O_RDONLY | constants.O_NONBLOCK)
      return { writer: openSync(join(dir, name), 'w'), reader: new Socket({ fd, writable: false }) }
    })
  } finally {
    rmSync(dir, { recursive: true })
  }
}
