// Linux, in the relay: the library's program that runs a command under a seccomp filter against Unix sockets.
// It also gives the command a process namespace of its own, out of reach of the sandbox's unfiltered processes.
import fs from 'node:fs'
import { join } from 'node:path'
import { getApplySeccompBinaryPath } from '@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js'

/**
 * Copies the program to `folder`, since node_modules may be hidden from commands, or theirs to change.
 * The library has it for x64 and arm64 only.
 */
export function socketFilterIn(folder: string): string | undefined {
  const original = getApplySeccompBinaryPath()
  if (!original) return undefined
  const copy = join(folder, 'apply-seccomp')
  fs.rmSync(copy, { force: true })
  fs.copyFileSync(original, copy)
  return copy
}
