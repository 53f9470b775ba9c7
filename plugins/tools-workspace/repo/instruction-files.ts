import { dirname, join, resolve } from 'node:path'
import { importsIn } from './imports.js'
import { shown, type TextFile, type Workspace } from './workspace.js'

/** The first group of which a folder has a file is the one that counts. */
const NAMES = [['AGENTS.md'], ['CLAUDE.md', '.claude/CLAUDE.md']]
const MAX_HOPS = 5
const MAX_IMPORTS = 40

/** A folder's own instructions. `copies` is that folder in each checkout, and the first that has a file gives it. */
export async function filesOf(workspace: Workspace, copies: string[]): Promise<(TextFile & { name: string })[]> {
  for (const names of NAMES) {
    const files = []
    for (const name of names) {
      const path = copies.map((folder) => join(folder, name)).find((each) => workspace.fs.existsSync(each))
      const file = path && (await workspace.read(path))
      if (file && file.text) files.push({ ...file, name })
    }
    if (files.length > 0) return files
  }
  return []
}

export interface Section {
  title: string
  file: TextFile
}

/** Each file, then what they import, the nearest first. No file comes twice, nor one whose real path is in `known`. */
export async function withImports(workspace: Workspace, start: Section[], known: string[] = []): Promise<Section[]> {
  const { fs } = workspace
  const seen = new Set(known)
  const isNew = ({ real }: TextFile): boolean => !seen.has(real) && Boolean(seen.add(real))
  const sections = start.filter(({ file }) => isNew(file)).map((section) => ({ ...section, hops: 0 }))
  const tried = new Set<string>()
  // The list grows as it is read.
  for (const { file: from, hops } of sections) {
    for (const spellings of hops < MAX_HOPS ? importsIn(from.text) : []) {
      const path = spellings.map((each) => resolve(dirname(from.real), each)).find((each) => fs.existsSync(each))
      if (!path || tried.has(path) || tried.size === MAX_IMPORTS) continue
      tried.add(path)
      const file = await workspace.read(path)
      if (file?.text && isNew(file))
        sections.push({
          title: `${shown(workspace, path)}, imported by ${shown(workspace, from.path)}`,
          file,
          hops: hops + 1,
        })
    }
  }
  return sections
}

/** The files' texts share `maxChars`, in order. One that is cut says where the rest is. */
export function render(sections: Section[], maxChars: number): string[] {
  let left = maxChars
  return sections.map(({ title, file: { path, text } }) => {
    const part = text.slice(0, left).toWellFormed()
    left -= part.length
    const where = part
      ? `The rest is in ${path}, from line ${part.split('\n').length}`
      : `No room for it here. Read ${path}`
    const rest = part.length < text.length && `[${where}.]`
    return [`# ${title}`, part, rest].filter(Boolean).join('\n')
  })
}
