import { createHash } from 'node:crypto'

const MAX_CHARS = 64
const HASH_CHARS = 8

/** Each tool under a name that every provider takes. No name depends on the order of the list, since rules hold them. */
export function nameTools<T extends { name: string }>(server: string, tools: T[]): Map<string, T> {
  const prefix = `mcp__${server}__`
  const plain = (name: string): string => prefix + name.replaceAll(/[^\w-]/gu, '_')
  const clashes = (name: string): boolean =>
    plain(name) !== prefix + name && tools.some((other) => other.name !== name && plain(other.name) === plain(name))

  function nameOf({ name }: T): string {
    if (plain(name).length <= MAX_CHARS && !clashes(name)) return plain(name)
    const hash = createHash('sha256').update(name).digest('hex').slice(0, HASH_CHARS)
    return `${plain(name).slice(0, MAX_CHARS - HASH_CHARS - 1)}_${hash}`
  }
  return new Map(tools.map((tool) => [nameOf(tool), tool]))
}
