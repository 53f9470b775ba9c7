import { basename, dirname, join } from 'node:path'
import { looseFields, readFrontMatter } from '../../../lib/front-matter/index.js'
import { shown, withTwin, type Workspace } from './workspace.js'

const FOLDERS = ['.agents/skills', '.claude/skills']
const MAX_SKILLS = 200
const MAX_NAME_CHARS = 64
const MAX_DESCRIPTION_CHARS = 1024
const MAX_LIST_CHARS = 16_000
const HEAD = `# Skills
The project has guides for some jobs. When your job fits one, Read its file first. Paths in a guide start from its folder.`

interface Skill {
  name: string
  description: string
  path: string
}

/** The Agent Skills of these folders, as a section of the instructions. Of two with one name, the first counts. */
export async function listSkills(workspace: Workspace, folders: string[]): Promise<string[]> {
  const paths = folders
    .flatMap((folder) => withTwin(workspace, folder))
    .flatMap((folder) => FOLDERS.flatMap((name) => skillFilesIn(workspace, join(folder, name))))
  const skills = new Map<string, Skill>()
  const seen = new Set<string>()
  for (const path of paths) {
    if (skills.size === MAX_SKILLS) {
      workspace.warnings.push(`Only the first ${MAX_SKILLS} skills are listed. ${path} is the first that is not.`)
      break
    }
    const file = await workspace.read(path)
    if (!file || seen.has(file.real)) continue
    seen.add(file.real)
    const fields = await fieldsOf(file.text)
    if (String(fields['disable-model-invocation']) === 'true') continue
    const name = oneLine(fields.name, MAX_NAME_CHARS) || oneLine(basename(dirname(path)), MAX_NAME_CHARS)
    const description = oneLine(fields.description, MAX_DESCRIPTION_CHARS)
    if (!description) workspace.warnings.push(`${path} is not listed as a skill: its front matter has no description.`)
    else if (!skills.has(name)) skills.set(name, { name, description, path: shown(workspace, path) })
  }
  return skills.size > 0 ? [[HEAD, ...fit([...skills.values()])].join('\n')] : []
}

function skillFilesIn({ fs }: Workspace, folder: string): string[] {
  try {
    return fs
      .readdirSync(folder)
      .toSorted()
      .map((name) => join(folder, name, 'SKILL.md'))
  } catch {
    return []
  }
}

async function fieldsOf(text: string): Promise<Record<string, unknown>> {
  const front = await readFrontMatter(text)
  return front ? looseFields(front) : {}
}

function oneLine(value: unknown, maxChars: number): string {
  const text =
    typeof value === 'object'
      ? ''
      : String(value ?? '')
          .replace(/\s+/g, ' ')
          .trim()
  return text.length > maxChars ? `${text.slice(0, maxChars - 1).toWellFormed()}…` : text
}

/** Descriptions are shortened before any skill is dropped. */
function fit(skills: Skill[]): string[] {
  for (let max = MAX_DESCRIPTION_CHARS; ; max = Math.floor(max * 0.8)) {
    const lines = skills.map(({ name, path, description }) => `- ${name} (${path}): ${oneLine(description, max)}`)
    let size = 0
    const kept = lines.filter((line) => (size += line.length + 1) <= MAX_LIST_CHARS)
    if (kept.length === lines.length) return lines
    if (max < 60) return [...kept, `- and ${lines.length - kept.length} more, in ${FOLDERS.join(' or ')}`]
  }
}
