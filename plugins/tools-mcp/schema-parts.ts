import { unescape } from 'node:querystring'

export type Schema = Record<string, unknown>

export const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const entriesOf = (value: unknown): [string, unknown][] => (isSchema(value) ? Object.entries(value) : [])

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']
/** Keywords that Gemini takes only on a schema of one type. */
const OWNERS = { items: 'array', properties: 'object', required: 'object', format: 'string' }

/** What a reference points to, if that is in this schema. */
export function resolve(ref: unknown, root: Schema): Schema | undefined {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined
  let node: unknown = root
  for (const key of ref.split('/').slice(1))
    node = Object(node)[unescape(key).replaceAll('~1', '/').replaceAll('~0', '~')]
  return isSchema(node) ? node : undefined
}

/** Mends a schema's own keywords. The schemas inside it must be mended already. */
export function mendKeywords(given: Schema): Schema {
  const schema = mendValues(given)
  // Older drafts' tuples and flags are not valid today.
  if (Array.isArray(schema.items)) schema.items = schema.items.length > 0 ? { anyOf: schema.items } : {}
  for (const key of ['exclusiveMinimum', 'exclusiveMaximum']) if (typeof schema[key] === 'boolean') delete schema[key]
  // Gemini refuses a required name that is not among the properties.
  if (Array.isArray(schema.required) && isSchema(schema.properties))
    schema.required = schema.required.filter((name) => Object.hasOwn(Object(schema.properties), name))
  else delete schema.required

  const types = typesOf(schema)
  const isFixed = 'enum' in schema || 'const' in schema
  if (types.length === 0 && !isFixed && (schema.properties || schema.items))
    types.push(schema.properties ? 'object' : 'array')
  if (types.includes('array')) schema.items ??= {}
  else delete schema.items
  if (!types.includes('object')) for (const key of ['properties', 'required']) delete schema[key]
  if (types.length === 0) delete schema.type
  else schema.type = types.length > 1 ? types : types[0]
  const isMixed = types.filter((type) => type !== 'null').length > 1
  return isMixed && !isFixed ? splitByType(schema, types) : schema
}

const typesOf = ({ type }: Schema): unknown[] => [...new Set([type].flat())].filter((each) => TYPES.includes(each))

function splitByType({ type: _, ...schema }: Schema, types: unknown[]): Schema {
  const anyOf = types.map((type): Schema => ({ type }))
  for (const [key, owner] of Object.entries(OWNERS)) {
    const choice = anyOf.find(({ type }) => type === owner)
    if (choice && key in schema) choice[key] = schema[key]
    delete schema[key]
  }
  return { anyOf, ...schema }
}

const typeOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)

/** Gemini takes fixed values only of one plain type, which is the schema's, and no empty text. Others are told in words. */
function mendValues(schema: Schema): Schema {
  const { enum: listed, const: only, ...rest } = schema
  const values = Array.isArray(listed) ? listed : only === undefined ? [] : [only]
  if (values.length === 0) return rest
  const declared = typesOf(schema)
  const allows = (value: unknown): boolean =>
    declared.length === 0 ||
    declared.includes(typeOf(value)) ||
    (Number.isInteger(value) && declared.includes('integer'))
  const types = [...new Set(values.map(typeOf))]
  const isPlain = /^(string|number|boolean)$/.test(types.filter((type) => type !== 'null').join())
  if (isPlain && values.every(allows) && !values.includes(''))
    return Array.isArray(listed) ? { ...rest, enum: listed } : { ...rest, const: only }
  const words = `One of: ${values.map((value) => JSON.stringify(value)).join(', ')}.`
  return {
    ...rest,
    type: declared.length > 0 ? declared : types,
    description: [rest.description, words].filter(Boolean).join(' '),
  }
}
