type Schema = Record<string, unknown>

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const entriesOf = (value: unknown): [string, unknown][] => (isSchema(value) ? Object.entries(value) : [])

const NAMED = ['properties', 'patternProperties', '$defs', 'definitions']
const NESTED = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', 'not']

/**
 * A provider refuses a whole request for one schema that it does not take. The result may allow more than the
 * server's own schema, which the server still applies.
 */
export const portableSchema = (schema: Schema): Schema => mend(flatten(schema, schema, []))

/** The top must be a plain object, with no reference or choice. */
function flatten(schema: Schema, root: Schema, followed: unknown[]): Schema {
  const { $ref, allOf, anyOf, oneOf, not: _not, enum: _enum, ...rest } = schema
  const flat = (parts: unknown[]): Schema[] =>
    parts.filter(isSchema).map((part) => flatten(part, root, [...followed, $ref]))
  const target = typeof $ref === 'string' && !followed.includes($ref) ? resolve($ref, root) : undefined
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

const resolve = (ref: string, root: Schema): unknown =>
  ref
    .split('/')
    .slice(1)
    .reduce<unknown>((node, key) => (isSchema(node) ? node[key] : undefined), root)

/** Every array needs `items`, and older drafts' tuples and flags are not valid today. */
function mend(given: Schema): Schema {
  const schema = { ...given }
  const visit = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(visit) : isSchema(value) ? mend(value) : value
  for (const key of NESTED) if (key in schema) schema[key] = visit(schema[key])
  for (const key of NAMED)
    if (key in schema)
      schema[key] = Object.fromEntries(entriesOf(schema[key]).map(([name, each]) => [name, visit(each)]))
  if (Array.isArray(schema.items)) schema.items = schema.items.length > 0 ? { anyOf: schema.items } : {}
  if ([schema.type].flat().includes('array')) schema.items ??= {}
  for (const key of ['required', 'exclusiveMinimum', 'exclusiveMaximum'])
    if (typeof schema[key] === 'boolean') delete schema[key]
  return schema
}
