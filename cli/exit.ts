import { printable } from '../core/printable.js'

export class UsageError extends Error {}

// Taken now: `up --json` points `process.stdout.write` at stderr, so that nothing but events reaches stdout.
const writeOut = process.stdout.write.bind(process.stdout)

// A reader that has gone, such as `head`, is no reason to fail.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

/** Says whether the reader is keeping up. */
export const print = (line: string): boolean => writeOut(`${line}\n`)

/** Prints no faster than the reader reads. Says whether the reader is still there. */
export async function printAll(lines: Iterable<string>): Promise<boolean> {
  for (const line of lines) {
    if (!print(line) && (await new Promise((resolve) => writeOut('', resolve)))) return false
  }
  return true
}

/** Exits once the output is out. A config or a plugin may have left a timer or a socket open. */
export async function exit(error?: unknown): Promise<never> {
  if (error !== undefined) {
    const isExpected = error instanceof UsageError || (error instanceof Error && error.name === 'SwarmError')
    const text = error instanceof Error ? (isExpected ? error.message : (error.stack ?? error.message)) : String(error)
    process.stderr.write(`${printable(text)}\n`)
    process.exitCode = 2
  }
  await Promise.all([
    new Promise((resolve) => writeOut('', resolve)),
    new Promise((resolve) => process.stderr.write('', resolve)),
  ])
  process.exit()
}
