import { namesIn, pathOf, readEntry, readIndex, type Folder } from './folder.js'

// For each scope. With both full, a teammate still starts under 3,500 tokens.
const MAX_CHARS = 1600
const MAX_NOTE_CHARS = 500

/** The indexes, newest entry first, cut to a fixed size. */
export async function instructions(folders: Folder[]): Promise<string | undefined> {
  const lines = (await Promise.all(folders.map(section))).flat()
  if (lines.length === 0) return undefined
  return ['# Memory', 'Notes from earlier work, which may be out of date. MemoryRead gives the text.', ...lines].join(
    '\n',
  )
}

async function section(folder: Folder): Promise<string[]> {
  const index = readIndex(folder)
  const changedAt = (name: string): number =>
    folder.fs.lstatSync(pathOf(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
  const newest = namesIn(folder)
    .map((name) => ({ name, at: changedAt(name) }))
    .toSorted((a, b) => b.at - a.at)
  const notes = index.notes.join('\n').slice(0, MAX_NOTE_CHARS)
  const lines = notes ? [notes] : []
  let size = notes.length
  for (const [shown, { name }] of newest.entries()) {
    const entry = await readEntry(folder, name, index)
    if (!entry) continue
    const line = `- ${name}: ${entry.description}`
    size += line.length + 1
    if (size > MAX_CHARS) {
      lines.push(`${newest.length - shown} more: search with MemoryRead's query.`)
      break
    }
    lines.push(line)
  }
  return lines.length > 0 ? [`## ${folder.scope}`, ...lines] : []
}
