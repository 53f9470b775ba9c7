// Ripgrep only rules files out. Every other file is searched here, so results are the same with it and without.
import { Stats } from 'node:fs'
import type { System } from '../../../core/index.js'
import { MAX_FILE_BYTES } from '../file.js'
import type { Query } from './find.js'
import { loosen } from './loosen.js'

// The pattern says whether a match spans lines. `--multiline` turns off a shortcut by which ripgrep 14.1.0 misses matches.
const OPTIONS =
  `--no-config --multiline --files-without-match --null --no-messages --no-unicode --encoding=none --no-mmap
  --hidden --no-ignore-dot --no-ignore-exclude --no-ignore-global --max-filesize=${MAX_FILE_BYTES}`.split(/\s+/)

/** Text files under `top` that can't match. There are none if ripgrep is missing or fails, or the files are in memory. */
export async function withoutMatch(
  { fs, env, run }: System,
  top: string,
  { regex, multiline, invert }: Query,
  globs: string[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const paths = new Set<string>()
  const pattern =
    !invert && fs.statSync(top, { throwIfNoEntry: false }) instanceof Stats ? loosen(regex, multiline) : undefined
  if (pattern === undefined) return paths
  const narrowing = [...globs, '!.git'].map((glob) => `--glob=${glob}`)
  let unended = ''
  await run({
    argv: ['rg', ...OPTIONS, ...narrowing, `--regexp=${pattern}`, '--', top],
    cwd: '/',
    env: { PATH: env.PATH },
    signal,
    onOutput(text, stream) {
      if (stream !== 'stdout') return
      const ended = (unended + text).split('\0')
      unended = ended.pop() ?? ''
      for (const path of ended) paths.add(path)
    },
  }).catch(() => {})
  return paths
}
