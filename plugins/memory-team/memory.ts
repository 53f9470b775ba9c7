import { SwarmError, type MemoryEntry, type Swarm } from '../../core/index.js'
import { formatEntry } from './entry-file.js'
import {
  findName,
  namesIn,
  readEntry,
  readIndex,
  updateIndex,
  writeEntry,
  type Folder,
  type StoredEntry,
} from './folder.js'
import { withLock } from './lock.js'
import { review, type Draft } from './review.js'

type Scope = MemoryEntry['scope']
/** Gets the entry that is about to be replaced or removed, and throws to keep it. */
type Check = (current: StoredEntry) => void

export interface Memory {
  list(): Promise<StoredEntry[]>
  /** One entry for each scope that has the name. Throws if none has. */
  read(name: string, scope?: Scope): Promise<StoredEntry[]>
  write(draft: Draft, check?: Check): Promise<MemoryEntry>
  remove(name: string, scope?: Scope, check?: Check): Promise<MemoryEntry>
}

export function createMemory(swarm: Swarm, folders: Record<Scope, Folder>): Memory {
  const { fs } = swarm.system

  async function collect(namesOf: (folder: Folder) => string[]): Promise<StoredEntry[]> {
    const entries: StoredEntry[] = []
    for (const folder of Object.values(folders)) {
      const index = readIndex(folder)
      for (const name of namesOf(folder)) {
        const entry = await readEntry(folder, name, index)
        if (entry) entries.push(entry)
      }
    }
    return entries
  }

  async function read(name: string, scope?: Scope): Promise<StoredEntry[]> {
    const found = await collect((folder) => {
      const stored = scope && scope !== folder.scope ? undefined : findName(folder, name)
      return stored === undefined ? [] : [stored]
    })
    if (found.length > 0) return found
    throw new SwarmError(
      'NO_ENTRY',
      `No ${scope ?? 'memory'} entry is named ${JSON.stringify(name)}. List the entries to see their names.`,
    )
  }

  return {
    list: () => collect(namesIn),
    read,
    async write(draft, check) {
      const reviewed = await review(swarm, draft)
      const folder = folders[reviewed.scope]
      return withLock(swarm, folder.dir, async () => {
        const stored = findName(folder, reviewed.name)
        const current = stored === undefined ? undefined : await readEntry(folder, stored)
        if (current) check?.(current)
        const entry = { ...reviewed, name: stored ?? reviewed.name }
        await writeEntry(folder, entry.name, await formatEntry(entry, current?.fields))
        await updateIndex(folder, entry.name)
        return entry
      })
    },
    async remove(name, scope, check) {
      const [entry, other] = await read(name, scope)
      if (!entry || other)
        throw new SwarmError('AMBIGUOUS', `Both scopes have an entry named ${name}. Give the scope: personal or team.`)
      const folder = folders[entry.scope]
      return withLock(swarm, folder.dir, async () => {
        const current = await readEntry(folder, entry.name)
        if (current) check?.(current)
        fs.rmSync(entry.path, { force: true })
        await updateIndex(folder, entry.name)
        return entry
      })
    },
  }
}
