import { resolve } from 'node:path'
import type { Swarm } from '../../core/index.js'
import { escapeGlob, splitGlob } from '../../lib/glob/index.js'

/** Where the globs that leave the project begin. The whole disk and the whole home folder are too large to search. */
export function outsidePlaces({ system: { fs, env }, paths }: Swarm, globs: string[]): string[] {
  const home = resolve(env.HOME ?? '/')
  return globs
    .filter((glob) => /^(~|\.\.)?\//.test(glob))
    .map((glob) =>
      resolve(
        escapeGlob(paths.root),
        glob.replace(/^~/, () => escapeGlob(home)),
      ),
    )
    .map((glob) => resolve(splitGlob(fs, `${glob}/`).base))
    .filter((place) => place !== '/' && place !== home)
}
