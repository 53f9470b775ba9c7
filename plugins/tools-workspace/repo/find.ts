import { basename, join } from 'node:path'
import { isInside } from '../../../core/index.js'
import { filesOf, render, withImports, type Section } from './instruction-files.js'
import { listSkills } from './skills.js'
import { foldersDown, shown, withTwin, type Workspace } from './workspace.js'

const MAX_START_CHARS = 32_000
const MAX_FOLDER_CHARS = 32_000
// A dependency's instructions are for those who work on it.
const FOREIGN = new Set(['node_modules', 'site-packages', '.git'])

/** What a member is told from the start: the instructions from the project's folder down to its own, and the skills. */
export async function atStart(workspace: Workspace): Promise<string> {
  const { own, cwd } = workspace
  const sections = await withImports(workspace, await startSections(workspace))
  const skills = await listSkills(workspace, [own, ...foldersDown(own, cwd)].toReversed())
  return [...render(sections, MAX_START_CHARS), ...skills].join('\n\n')
}

/** The instructions of each folder on the way to `paths`, but for those in `given` and those that come at the start. */
export async function onTheWay(
  workspace: Workspace,
  paths: string[],
  given: string[],
): Promise<{ folders: string[]; text: string }> {
  const { own, cwd } = workspace
  const had = new Set([own, ...foldersDown(own, cwd), ...given])
  const sections: Section[] = []
  const found: string[] = []
  let start: Section[] | undefined
  for (const folder of new Set(paths.flatMap((path) => foldersTo(workspace, path)))) {
    const fresh = had.has(folder) ? [] : await folderSections(workspace, folder)
    if (fresh.length === 0) continue
    const known = (start ??= await withImports(workspace, await startSections(workspace)))
    // Another checkout has its own copy of the project's file.
    const news = fresh.filter(({ file }) => !known.some((section) => section.file.text === file.text))
    if (news.length > 0) found.push(folder)
    sections.push(...news)
  }
  const known = (start ?? []).map(({ file }) => file.real)
  return { folders: found, text: render(await withImports(workspace, sections, known), MAX_FOLDER_CHARS).join('\n\n') }
}

async function startSections(workspace: Workspace): Promise<Section[]> {
  const { root, own, cwd } = workspace
  // The user's checkout comes first, so that an edit counts before it is committed.
  const files = await filesOf(workspace, [root, own])
  const sections: Section[] = files.map((file) => ({ title: `The project's ${file.name}`, file }))
  for (const folder of foldersDown(own, cwd)) sections.push(...(await folderSections(workspace, folder)))
  return sections
}

async function folderSections(workspace: Workspace, folder: string): Promise<Section[]> {
  // Its CLAUDE.md belongs to the folder above.
  if (basename(folder) === '.claude') return []
  const files = await filesOf(workspace, withTwin(workspace, folder))
  const scope = `the project's instructions for work in ${shown(workspace, folder)}/`
  return files.map((file) => ({ title: `${shown(workspace, join(folder, file.name))}: ${scope}`, file }))
}

function foldersTo({ own, root, tops }: Workspace, path: string): string[] {
  const top = [own, root, ...tops].find((each) => isInside(each, path))
  if (!top) return []
  const folders = [...(top === root ? [] : [top]), ...foldersDown(top, path)]
  const end = folders.findIndex((folder) => FOREIGN.has(basename(folder)))
  return end < 0 ? folders : folders.slice(0, end)
}
