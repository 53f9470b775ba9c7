import { basename, join } from 'node:path'
import type { FileSystem, MemoryEntry } from '../../core/index.js'
import { keepLineEnds } from '../../lib/files/line-ends.js'
import { replaceFile } from '../../lib/files/replace-file.js'
import { firstLine, parseEntry, summaryOf, TYPES, type EntryFile } from './entry-file.js'

/** One scope's files. */
export interface Folder {
  fs: FileSystem
  dir: string
  scope: MemoryEntry['scope']
  prefix: string
}

export type StoredEntry = MemoryEntry & EntryFile & { path: string }

export interface Index {
  /** By name. */
  descriptions: Map<string, string>
  /** The lines that link to no entry, which a person wrote. */
  notes: string[]
}

const isFile = ({ fs, dir }: Folder, file: string): boolean =>
  fs.lstatSync(join(dir, file), { throwIfNoEntry: false })?.isFile() ?? false

/** An entry that a person added without the prefix keeps its file. */
function fileOf(folder: Folder, name: string): string {
  const own = `${folder.prefix}${name}.md`
  if (isFile(folder, own)) return own
  return [`${name}.md`, name].find((file) => nameOf(folder, file) === name && isFile(folder, file)) ?? own
}

/** Nothing for a file that is no entry. Where `shared_a.md` has taken the name, `a.md` is listed as "a.md". */
function nameOf(folder: Folder, file: string): string | undefined {
  if (!file.endsWith('.md') || /^(\.|(memory|readme)\.md$)|[/\\]/i.test(file)) return undefined
  if (file.startsWith(folder.prefix)) return file.slice(folder.prefix.length, -'.md'.length)
  return isFile(folder, folder.prefix + file) ? file : file.slice(0, -'.md'.length)
}

export const pathOf = (folder: Folder, name: string): string => join(folder.dir, fileOf(folder, name))
const indexPath = ({ dir }: Folder): string => join(dir, 'MEMORY.md')

/** A link is not followed: one in a cloned repo could lead to any file of the user's. */
function readBytes(fs: FileSystem, path: string): Buffer | undefined {
  try {
    return fs.lstatSync(path).isFile() ? fs.readFileSync(path) : undefined
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

const unixLines = (text: string): string => text.replace(/\r\n?/g, '\n')

function readText(fs: FileSystem, path: string): string | undefined {
  const bytes = readBytes(fs, path)
  return bytes && unixLines(new TextDecoder().decode(bytes))
}

// One character for each byte, so that what is not UTF-8 survives a rewrite.
const toRaw = (text: string): string => Buffer.from(text).toString('latin1')
const RAW_BOM = toRaw('\ufeff')

/** `change` gets the file's raw text with plain line ends. The file keeps its own, and its byte-order mark. */
async function rewrite(fs: FileSystem, path: string, change: (raw: string) => string): Promise<void> {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false })
  const whole = readBytes(fs, path)?.toString('latin1') ?? ''
  const bom = whole.startsWith(RAW_BOM) ? RAW_BOM : ''
  const before = whole.slice(bom.length)
  const after = bom + (await keepLineEnds(before, change(unixLines(before))))
  await replaceFile(fs, path, Buffer.from(after, 'latin1'), stats?.isFile() ? stats : undefined, 0o600)
}

export const writeEntry = (folder: Folder, name: string, text: string): Promise<void> =>
  rewrite(folder.fs, pathOf(folder, name), () => toRaw(text))

export function namesIn(folder: Folder): string[] {
  const { fs, dir } = folder
  return (fs.existsSync(dir) ? fs.readdirSync(dir, { withFileTypes: true }) : [])
    .flatMap((file) => (file.isFile() ? (nameOf(folder, file.name) ?? []) : []))
    .toSorted()
}

/** Ignores case, as some filesystems do. */
export function findName(folder: Folder, name: string): string | undefined {
  const names = namesIn(folder)
  return names.includes(name) ? name : names.find((other) => other.toLowerCase() === name.toLowerCase())
}

/** A link without the prefix to a file that is not there is a person's note, unless that entry was just `removed`. */
function linkIn(folder: Folder, line: string, removed?: string): [name: string, description: string] | undefined {
  const [, file = '', description = ''] = /^\s*[-*] \[.*?\]\(<?(.+?)\.md>?\)(?::| [-—])?(.*)$/.exec(line) ?? []
  const name = nameOf(folder, `${file}.md`)
  if (name === undefined) return undefined
  const isEntry = file.startsWith(folder.prefix) || name === removed || isFile(folder, `${file}.md`)
  return isEntry ? [name, description.trim()] : undefined
}

export function readIndex(folder: Folder): Index {
  const text = readText(folder.fs, indexPath(folder))?.trimEnd()
  const index: Index = { descriptions: new Map(), notes: [] }
  for (const line of text?.split('\n') ?? []) {
    const link = linkIn(folder, line)
    if (link) index.descriptions.set(...link)
    else if (line.trim()) index.notes.push(line)
  }
  return index
}

export async function readEntry(folder: Folder, name: string, index?: Index): Promise<StoredEntry | undefined> {
  const { fs, scope } = folder
  const path = pathOf(folder, name)
  const text = readText(fs, path)
  if (text === undefined) return undefined
  const file = await parseEntry(text)
  const field = (key: string): string => (typeof file.fields[key] === 'object' ? '' : String(file.fields[key] ?? ''))
  const listed = index?.descriptions.get(name)
  // If the file is as it was written, any edit is in the index.
  const given = file.byHand ? field('description') || listed : listed || field('description')
  const description = summaryOf(given || firstLine(file.content))
  const type = TYPES.find((known) => known === field('type').toLowerCase()) ?? (scope === 'team' ? 'project' : 'user')
  return { ...file, type, scope, name, description, author: field('author'), path }
}

/** Rewrites one entry's line, adds missing lines and drops those whose file is gone. The rest stay. Needs the lock. */
export async function updateIndex(folder: Folder, changed: string): Promise<void> {
  const { descriptions } = readIndex(folder)
  const names = new Set(namesIn(folder))
  const fresh = new Map<string, string>()
  for (const name of names) {
    const entry = name === changed || !descriptions.has(name) ? await readEntry(folder, name) : undefined
    if (!entry) continue
    const file = basename(entry.path)
    fresh.set(name, `- [${name}](${name.includes(' ') ? `<${file}>` : file}): ${entry.description}`)
  }
  const added = [...fresh].flatMap(([name, line]) => (descriptions.has(name) ? [] : toRaw(line)))
  await rewrite(folder.fs, indexPath(folder), (raw) => {
    const lines = raw.split('\n')
    const kept = lines.slice(0, lines.findLastIndex((line) => line.trim()) + 1).flatMap((line) => {
      const [name] =
        linkIn(folder, Buffer.from(line, 'latin1').toString(), names.has(changed) ? undefined : changed) ?? []
      if (name === undefined) return line
      return names.has(name) ? toRaw(fresh.get(name) ?? '') || line : []
    })
    return `${[...kept, ...added].join('\n')}\n`
  })
}
