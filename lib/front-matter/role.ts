import { looseFields, readFrontMatter } from './index.js'

export interface Role {
  text: string
  /** Absent if the file sets no limit. */
  tools?: string[]
  disallowedTools: string[]
  /** The rest of the front matter. */
  others: Record<string, unknown>
}

/** Reads a subagent file of Claude Code, or plain Markdown. Throws rather than lose a limit that the file may set. */
export async function parseRole(bytes: Uint8Array): Promise<Role> {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()]
  const whole = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n')
  if (whole.includes('\0')) throw new Error('It is not text. Save it as UTF-8.')
  const front = await readFrontMatter(whole)
  if (!front && /^\s*---[ \t]*\n(?!---)/.test(whole)) throw new Error('Its front matter has no closing "---" line.')
  const fields = front ? await looseFields(front) : {}
  for (const key of ['tools', 'disallowedTools'])
    if (front && !front.fields && !(key in fields) && new RegExp(`^\\W*${key}\\W*:`, 'm').test(front.yaml))
      throw new Error(`Its front matter is not YAML, and its \`${key}\` can't be read.`)
  const text = (front?.body ?? whole).trim()
  if (!text) throw new Error('It has no instructions.')
  const { tools, disallowedTools, ...others } = fields
  const allowed = namesOf('tools', tools)
  return {
    text,
    tools: tools === undefined || allowed.includes('*') ? undefined : allowed,
    disallowedTools: namesOf('disallowedTools', disallowedTools),
    others,
  }
}

function namesOf(key: string, value: unknown): string[] {
  return [value ?? []].flat().flatMap((entry) => {
    if (typeof entry !== 'string') throw new Error(`Its \`${key}\` must be names, as in "Read, Grep".`)
    return entry.match(/[^\s,()[\]"']+(?:\([^)]*\))?/g) ?? []
  })
}
