import { SwarmError, USER, type MemoryEntry, type Swarm } from '../../core/index.js'
import type { Access } from './access.js'
import { formatEntry } from './entry-file.js'
import {
  findName,
  namesIn,
  pathOf,
  readEntry,
  readIndex,
  updateIndex,
  writeEntry,
  type Folder,
  type StoredEntry,
} from './folder.js'
import { review, type Draft } from './review.js'

type Scope = MemoryEntry['scope']
/** Gets the entry that is about to be replaced or removed, and throws to keep it. */
type Check = (current: StoredEntry) => void

export interface Memory {
  list(): Promise<StoredEntry[]>
  /** One entry for each scope that has the name. Throws if none has. */
  read(name: string, scope?: Scope): Promise<StoredEntry[]>
  write(draft: Draft, check?: Check): Promise<MemoryEntry>
  remove(name: string, scope?: Scope, check?: Check, by?: string): Promise<MemoryEntry>
}

/** A change that landed would be hidden by the user's version of the entry, and would then block their merge. */
async function refuseIfUnshared(target: Folder, seen: Folder, name: string): Promise<void> {
  if (target === seen || (await readEntry(target, name))?.version === (await readEntry(seen, name))?.version) return
  throw new SwarmError(
    'EDITED',
    `The user has changed ${name} in their checkout, and the team's branch lacks that change. Leave it, and save what you know under another name.`,
  )
}

export function createMemory(swarm: Swarm, folders: Record<Scope, Folder>, access: Access): Memory {
  const { fs } = swarm.system

  async function collect(namesOf: (folder: Folder) => string[]): Promise<StoredEntry[]> {
    const entries: StoredEntry[] = []
    for (const folder of await Promise.all(Object.values(folders).map(access.read))) {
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
      const entry = { ...reviewed }
      await access.change(folders[entry.scope], draft.author, `Remember ${entry.name}`, async (target, seen) => {
        const stored = findName(seen, entry.name)
        const current = stored === undefined ? undefined : await readEntry(seen, stored)
        if (current) check?.(current)
        entry.name = stored ?? entry.name
        await refuseIfUnshared(target, seen, entry.name)
        await writeEntry(target, entry.name, await formatEntry(entry, current?.fields))
        await updateIndex(target, entry.name)
      })
      return entry
    },
    async remove(name, scope, check, by = USER) {
      const [entry, other] = await read(name, scope)
      if (!entry || other)
        throw new SwarmError('AMBIGUOUS', `Both scopes have an entry named ${name}. Give the scope: personal or team.`)
      await access.change(folders[entry.scope], by, `Forget ${entry.name}`, async (target, seen) => {
        const current = await readEntry(seen, entry.name)
        if (current) check?.(current)
        await refuseIfUnshared(target, seen, entry.name)
        fs.rmSync(pathOf(target, entry.name), { force: true })
        await updateIndex(target, entry.name)
      })
      return entry
    },
  }
}
