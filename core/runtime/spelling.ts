import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { infoOf, type Tool } from '../plugin/tool.js'

type Schema = z.core.JSONSchema.BaseSchema
export type Path = PropertyKey[]

/** Arguments that only say what a call is for. */
const LABELS = new Set(['description', 'activeform', 'explanation', 'justification'])

/** What `file_path`, `filePath` and `File-Path` share. A flag is left alone, since `-c` is not `-C`. */
export const fold = (name: string): string => (name.startsWith('-') ? name : name.toLowerCase().replace(/[_-]/g, ''))

/** The one of `known` that is `name`, or the only one that differs from it just in case and dashes. */
export function spelt(name: string, known: string[]): string | undefined {
  if (known.includes(name)) return name
  const alike = known.filter((each) => fold(each) === fold(name))
  return alike.length === 1 ? alike[0] : undefined
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

const schemas = new WeakMap<Tool, Schema>()

/** What a tool takes, which may be more than the model is shown. */
function schemaOf(tool: Tool): Schema {
  const schema =
    schemas.get(tool) ??
    ('_zod' in tool.input
      ? z.toJSONSchema(tool.input, { io: 'input', unrepresentable: 'any' })
      : infoOf(tool).inputSchema)
  schemas.set(tool, schema)
  return schema
}

/** The `jsonSchema` beside a zod 3 schema need not say that it takes any key. */
const isOldPassthrough = ({ input }: Tool): boolean =>
  Reflect.get(Object(Reflect.get(input, '_def')), 'unknownKeys') === 'passthrough'

/** The forms that a value may have, with references followed and choices spread out. */
function formsOf(schema: unknown, root: Schema, seen = new Set<unknown>()): Schema[] {
  if (!isRecord(schema) || seen.has(schema)) return []
  seen.add(schema)
  const { $ref, anyOf = [], oneOf = [], allOf = [] } = schema as Schema
  const target = $ref === '#' ? root : $ref && root.$defs?.[$ref.replace('#/$defs/', '')]
  return [schema, ...[target, ...anyOf, ...oneOf, ...allOf].flatMap((inner) => formsOf(inner, root, seen))]
}

export interface Respelt {
  /** A copy, with each argument under its real name. */
  value: unknown
  /** Arguments that the schema does not name. They are still in `value`. */
  strays: Path[]
  /** Second spellings of an argument, with another value. They are left out of `value`. */
  clashes: string[]
}

export function respell(tool: Tool, given: unknown): Respelt {
  const root = schemaOf(tool)
  const aliases = tool.aliases ?? {}
  const strays: Path[] = []
  const clashes: string[] = []

  function visit(value: unknown, possible: unknown[], path: Path): unknown {
    if (typeof value !== 'object') return value
    const forms = possible.flatMap((schema) => formsOf(schema, root))
    if (Array.isArray(value)) {
      const itemsAt = (index: number): unknown[] => forms.map((form) => form.prefixItems?.[index] ?? form.items)
      return value.map((item, index) => visit(item, itemsAt(index), [...path, index]))
    }
    if (!isRecord(value)) return value
    const names = [...new Set(forms.flatMap((form) => Object.keys(form.properties ?? {})))]
    // A schema that takes any key may mean something by each, so nothing is guessed.
    const isOpen =
      !forms.some((form) => form.properties) ||
      forms.some((form) => form.additionalProperties) ||
      (path.length === 0 && isOldPassthrough(tool))
    const isStrict = forms.some((form) => form.additionalProperties === false)

    function nameOf(key: string): string {
      if (names.includes(key)) return key
      const alias = aliases[spelt(key, Object.keys(aliases)) ?? '']
      if (alias && (path.length === 0 || names.includes(alias))) return alias
      return isOpen ? key : (spelt(key, names) ?? key)
    }

    const entries = Object.entries(value).map(([key, inner]) => ({ key, name: nameOf(key), inner }))
    const real = entries.filter(({ key, name }) => key === name)
    const kept = new Map<string, unknown>()
    for (const { key, name, inner } of [...real, ...entries.filter((entry) => entry.key !== entry.name)]) {
      const isLabel = path.length === 0 && !isOpen && !names.includes(name) && LABELS.has(fold(name))
      if (isLabel && (isStrict || key !== name)) continue
      const earlier = kept.get(name)
      if (earlier === undefined || earlier === null) kept.set(name, inner)
      else if (inner !== undefined && inner !== null && !agree(earlier, inner))
        clashes.push(`${z.core.toDotPath([...path, key])} (it differs from ${name}, which was used)`)
      if (!isOpen && !isLabel && !names.includes(name) && inner !== undefined && inner !== null)
        strays.push([...path, name])
    }
    const schemasOf = (name: string): unknown[] =>
      forms.map((form) => form.properties?.[name] ?? form.additionalProperties)
    return Object.fromEntries([...kept].map(([name, inner]) => [name, visit(inner, schemasOf(name), [...path, name])]))
  }

  return { value: visit(given, [root], []), strays, clashes }
}

const agree = (one: unknown, other: unknown): boolean =>
  typeof one === 'object' || typeof other === 'object' ? isDeepStrictEqual(one, other) : String(one) === String(other)
