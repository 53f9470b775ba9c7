export interface FrontMatter {
  /** What stands between the two lines of dashes. */
  yaml: string
  /** Absent if `yaml` is no YAML map. */
  fields?: Record<string, unknown>
  /** All that follows. */
  body: string
}

// `\s` takes a byte-order mark too.
const FRONT_MATTER = /^\s*---[ \t]*\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/

/** The front matter of a Markdown text, if it has any. */
export async function readFrontMatter(text: string): Promise<FrontMatter | undefined> {
  const [head, yaml = ''] = FRONT_MATTER.exec(text) ?? []
  return head ? { yaml, fields: await parseMap(yaml), body: text.slice(head.length) } : undefined
}

/** Nothing, unless the text is a YAML map. */
export async function parseMap(yaml: string): Promise<Record<string, unknown> | undefined> {
  const { load, CORE_SCHEMA } = await import('js-yaml')
  try {
    const fields = load(yaml, { schema: CORE_SCHEMA })
    return fields && typeof fields === 'object' && !Array.isArray(fields) ? { ...fields } : undefined
  } catch {
    return undefined
  }
}

/** People write values with a bare `: ` in them, which is not YAML. Each key is then read by itself. */
export async function looseFields({ yaml, fields }: FrontMatter): Promise<Record<string, unknown>> {
  if (fields) return fields
  const keys = yaml.replace(/\r\n/g, '\n').matchAll(/^([\w-]+):(.*(?:\n+[ \t-].*)*)/gm)
  const entries = [...keys].map(async ([whole, key = '', value = '']) => [
    key,
    (await parseMap(whole))?.[key] ?? value.trim().replace(/^(["'])([^]*)\1$/, '$2'),
  ])
  return Object.fromEntries(await Promise.all(entries))
}
