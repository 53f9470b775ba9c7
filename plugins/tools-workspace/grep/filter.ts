import { basename, dirname, relative } from 'node:path'
import { compileGlob } from '../../../lib/glob/index.js'
import { below } from '../../../lib/walk/index.js'
import { NEGATION } from '../search.js'
import { globOfType } from './file-types.js'
import type { GrepInput } from './input.js'
import type { Aim } from './skipped.js'

interface Filter {
  /** There is no answer for a file that `glob`, `exclude` or `type` leaves out. */
  aimAt(path: string): Aim | undefined
  /** There is an answer only for a folder whose name a glob spells out. */
  aimAtFolder(path: string): Aim | undefined
  /** Globs that say roughly the same to ripgrep. */
  rough: string[]
}

export function createFilter({ glob, exclude, type }: GrepInput, top: string, cwd: string): Filter {
  const globs = listOf(glob)
  const wanted = globs.filter((one) => !NEGATION.test(one))
  const unwanted = [...globs.filter((one) => NEGATION.test(one)), ...listOf(exclude)]
  const isWanted = anyOf(wanted.map((one) => one.replace(/\/$/, '/**')))
  const isNamed = anyOf(wanted.filter((one) => !/[*?[(]|\.\./.test(basename(one))))
  const isUnwanted = anyOf(unwanted.map((one) => one.replace(NEGATION, '').replace(/\/$/, '')))
  const types = type?.split(/[\s,]+/).filter(Boolean) ?? []
  const hasType = anyOf(types.map(globOfType))

  /** A glob without a slash is about names. One with a slash may start at `path`, the working directory or the root. */
  function anyOf(list: string[]): (path: string) => boolean {
    const tests = list.map((one) => {
      const matches = compileGlob(one.replace(/^\.\//, ''))
      if (!one.includes('/')) return (path: string) => matches(basename(path))
      if (one.startsWith('/')) return (path: string) => matches(path) || matches(`/${below(top, path)}`)
      return (path: string) => matches(below(top, path)) || (top !== cwd && matches(relative(cwd, path)))
    })
    return (path) => tests.some((test) => test(path))
  }

  const isLeftOut = (path: string): boolean =>
    unwanted.length > 0 && path.length > top.length && (isUnwanted(path) || isLeftOut(dirname(path)))

  return {
    rough: [
      ...(wanted.length > 0 ? wanted : types.map(globOfType)),
      ...unwanted.map((one) => one.replace(/^!?/, '!')),
    ].map((one) => one.replace(/^(!?)(?:\.?\/)?/, '$1**/').replace(/\/$/, '/**')),
    aimAt(path) {
      if ((types.length > 0 && !hasType(path)) || (wanted.length > 0 && !isWanted(path)) || isLeftOut(path))
        return undefined
      return isNamed(path) ? 'named' : wanted.length + types.length > 0 ? 'matched' : 'met'
    },
    aimAtFolder: (path) =>
      wanted.some((one) => one.split(/[/{},]/).includes(basename(path))) && !isLeftOut(path) ? 'named' : undefined,
  }
}

const ITEM = /(?:\\.|\{[^}]*\}|\[[^\]]*\]|[^\s,])+/g

/** Models put several globs in one string. A name may hold a space or a comma too, so the whole counts as well. */
function listOf(globs: string | string[] = []): string[] {
  return [globs].flat().flatMap((text) => {
    const parts = text.match(ITEM) ?? []
    const isList = parts.every((part, index) => /[*.]|\/$|^[A-Z]\w+file$/.test(part) || parts[index || 1]?.[0] === '!')
    if (parts.length < 2) return parts
    return isList || !/\s/.test(text) ? [...parts, text] : [text]
  })
}
