import { entriesOf, isSchema, listOf, mendKeywords, resolve, type Schema } from './schema-parts.js'

const NAMED = ['properties', 'patternProperties', 'dependentSchemas']
const LISTS = ['prefixItems', 'anyOf', 'oneOf', 'allOf']
const SINGLE = [
  'items',
  'additionalProperties',
  'additionalItems',
  'unevaluatedProperties',
  'propertyNames',
  'contains',
  'not',
  'if',
  'then',
  'else',
]
// References that are written out can multiply without end, and Google's package refuses a large or deep schema.
const DEPTHS = [32, 8, 6, 4, 3, 2, 1]
const MAX_CHARS = 80_000
const CHARS_PER_SCHEMA = 40
const CHARS_PER_VALUE = 10

/**
 * A provider refuses a whole request for one schema that it does not take. The result may allow more than the
 * server's own schema, which the server still applies.
 */
export function portableSchema(schema: Schema): Schema {
  const top = flatten(schema, schema, [])
  for (const depth of DEPTHS) {
    const written = writeOut(top, schema, depth)
    if (written) return written
  }
  const properties = entriesOf(top.properties).map(([name]) => [name, {}])
  return { type: 'object', properties: Object.fromEntries(properties), required: top.required }
}

/** The top must be a plain object, with no reference or choice. */
function flatten(schema: Schema, root: Schema, followed: unknown[]): Schema {
  const { $ref, allOf, anyOf, oneOf, not: _not, enum: _enum, ...rest } = schema
  const flat = (parts: unknown[]): Schema[] =>
    parts.filter(isSchema).map((part) => flatten(part, root, [...followed, $ref]))
  const target = followed.includes($ref) ? undefined : resolve($ref, root)
  const always = [rest, ...flat([target, ...listOf(allOf)])]
  const choices = flat([...listOf(anyOf), ...listOf(oneOf)])

  const forms = new Map<string, unknown[]>()
  for (const [name, form] of [...always, ...choices].flatMap((part) => entriesOf(part.properties)))
    forms.set(name, [...(forms.get(name) ?? []), form])
  const properties = [...forms].map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]])
  const required = [...forms.keys()].filter((name) => {
    const needs = (part: Schema): boolean => listOf(part.required).includes(name)
    return always.some(needs) || (choices.length > 0 && choices.every(needs))
  })
  return { ...rest, type: 'object', properties: Object.fromEntries(properties), required }
}

/** A mended copy with each reference replaced by its target, down to a depth. Returns nothing if that is too large. */
function writeOut(top: Schema, root: Schema, maxDepth: number): Schema | undefined {
  let left = MAX_CHARS

  function visit(given: unknown, depth: number, followed: Schema[]): Schema {
    if (!isSchema(given) || left < 0) return {}
    const { $ref, $defs: _defs, definitions: _definitions, ...own } = given
    const target = resolve($ref, root)
    if (target && !followed.includes(target)) return visit({ ...target, ...own }, depth, [...followed, target])
    // Where a schema holds itself, only its type is told again.
    const schema: Schema = target ? { type: target.type, ...own } : own
    const inner = (value: unknown): Schema => visit(value, depth + 1, followed)
    left -= CHARS_PER_SCHEMA
    for (const [key, value] of Object.entries(schema)) {
      if (![NAMED, LISTS, SINGLE].some((keys) => keys.includes(key)))
        left -= (JSON.stringify(value)?.length ?? 0) + listOf(value).length * CHARS_PER_VALUE
      else if (depth === maxDepth) delete schema[key]
      else if (NAMED.includes(key))
        schema[key] = Object.fromEntries(entriesOf(value).map(([name, each]) => [name, inner(each)]))
      else if (listOf(value).length > 0) schema[key] = listOf(value).map(inner)
      else if (LISTS.includes(key)) delete schema[key]
      else if (key === 'items' || typeof value !== 'boolean') schema[key] = inner(value)
    }
    return mendKeywords(schema)
  }

  const written = visit(top, 0, [])
  return left < 0 ? undefined : written
}
