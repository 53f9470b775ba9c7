import { isAbsolute } from 'node:path'
import { isInside, type FileSystem } from '../../core/index.js'
import { toMatcher } from './match.js'
import { parse, type Reading } from './parse.js'

export { POSIX_CLASSES } from './brackets.js'

/**
 * A test of paths that no glob can make slow. Wildcards match names that start with a dot.
 * An accent matches in either Unicode form, and a `wide` glob matches in any letter case.
 */
export function compileGlob(glob: string, reading: Reading = 'narrow'): (path: string) => boolean {
  const spell = reading === 'wide' ? fold : reading === 'git' ? String : composed
  const pieces = parse(reading === 'git' ? glob : composed(glob), reading)
  const matches = toMatcher(pieces, spell, reading === 'wide' ? 'i' : '')
  return reading === 'git' ? matches : (path) => matches(spell(path))
}

const composed = (text: string): string => text.normalize('NFC')

/** One spelling for all those that macOS takes for the same path. */
export const fold = (path: string): string =>
  /^[ -~]*$/.test(path)
    ? path.toLowerCase()
    : composed(composed(path).toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ'))

/** Whether a path is a folder or lies in it, on a filesystem that ignores letter case and Unicode form. */
export const mayBeInside = (folder: string, path: string): boolean => isInside(fold(folder), fold(path))

export const escapeGlob = (path: string): string => path.replace(/[*?[\]{}()!+@|\\"^$]/g, '\\$&')

/**
 * Splits a glob into the path of the folders that it starts with, with its last slash, and the rest.
 * In an absolute glob, a folder that exists counts whatever its name looks like.
 */
export function splitGlob(fs: FileSystem, glob: string): { base: string; rest: string } {
  const names = glob.split('/')
  let base = ''
  while (names.length > 1) {
    const [name = ''] = names
    const [piece, more] = parse(`${name}/`, 'narrow')
    if (piece?.kind === 'text' && !more && !/[{(][^})]*$/.test(name.replace(/\\./g, ''))) base += piece.text
    else if (isAbsolute(base) && !name.includes('*') && fs.existsSync(base + name)) base += `${name}/`
    else break
    names.shift()
  }
  return { base, rest: names.join('/') }
}
