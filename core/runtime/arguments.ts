import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { SwarmError } from '../errors.js'
import { problemsOf } from '../options.js'
import { deepCopy } from '../plugin/plain-data.js'
import { argumentsOf, type Tool } from '../plugin/tool.js'
import { isRecord, respell, spelt, type Path } from './spelling.js'
import { impliedBy } from './tool-names.js'

// Each round can open one more level of JSON that was sent as a string.
const MAX_ROUNDS = 5
const MAX_NAMED = 20
const MAX_NAME_CHARS = 100

export interface Arguments {
  /** What the rules judge and the tool gets. */
  input: Record<string, unknown>
  /** For the result, if an argument had no effect. */
  note?: string
}

/** Reads a call's arguments as the model meant them. Only a value that the tool's schema refuses is ever converted. */
export function readArguments(tool: Tool, given: unknown, calledAs = tool.name): Arguments {
  let draft = typeof given === 'string' ? jsonOf(given) : (given ?? {})
  if (typeof given === 'string' && !isRecord(draft))
    throw new SwarmError(
      'BAD_CALL',
      `The arguments for ${tool.name} are not a whole JSON object. If they were cut short, send less at a time.`,
    )
  const implied = impliedBy(calledAs, tool)
  if (implied && isRecord(draft)) draft = { ...implied, ...draft }
  const ignored: string[] = []
  const takes = (): string => `It takes ${argumentsOf(tool)}.`
  for (let round = 1; ; round++) {
    const { value, strays, clashes } = respell(tool, draft)
    ignored.push(...clashes)
    const { data, error } = tool.input.safeParse(value)
    if (!error) {
      const unused = strays.filter((path, index) => index >= MAX_NAMED || !isUsed(tool, value, path, data))
      const names = listOf([...ignored, ...unused.map((path) => z.core.toDotPath(path))])
      return { input: data, note: names ? `[${tool.name} ignored ${names}. ${takes()}]` : undefined }
    }
    const mended = round < MAX_ROUNDS && error.issues.filter((issue) => mend(value, issue)).length > 0
    if (!mended) {
      const unknown = listOf(strays.map((path) => z.core.toDotPath(path)))
      const lines = [`Wrong arguments for ${tool.name}. ${problemsOf(error).join('; ')}`, takes()]
      throw new SwarmError('BAD_CALL', lines.join('\n') + (unknown && ` It does not know ${unknown}.`))
    }
    draft = value
  }
}

function listOf(names: string[]): string {
  const shown = names.slice(0, MAX_NAMED).map((name) => name.slice(0, MAX_NAME_CHARS))
  return shown.join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '')
}

/** A schema can read a key that it does not name, as `z.preprocess` does. Then it gives something else without it. */
function isUsed(tool: Tool, value: unknown, path: Path, data: unknown): boolean {
  const without = deepCopy(value)
  Reflect.deleteProperty(Object(valueAt(without, path.slice(0, -1))), path.at(-1) ?? '')
  const givesSame = (input: unknown): boolean => isDeepStrictEqual(tool.input.safeParse(input).data, data)
  // A default such as a random id differs each time, which shows nothing.
  return !givesSame(without) && givesSame(value)
}

const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (Object.hasOwn(Object(value), key) ? Reflect.get(Object(value), key) : undefined), root)

/** Converts, in place, the value that an issue is about. Returns whether it could. */
function mend(root: unknown, issue: z.core.$ZodIssue, base: Path = []): boolean {
  const path = [...base, ...issue.path]
  const [holder, key, value] = [valueAt(root, path.slice(0, -1)), path.at(-1) ?? '', valueAt(root, path)]
  if (value === null && isRecord(holder)) return Reflect.deleteProperty(holder, key)
  if (issue.code === 'invalid_union') {
    // Of the choices, the likeliest is the one with the least wrong. zod 3 lists none.
    const choices = (issue.errors ?? []).toSorted((one, other) => one.length - other.length)
    return choices.some((issues) => issues.filter((inner) => mend(root, inner, path)).length > 0)
  }
  const meant = path.length > 0 && value !== undefined ? meantBy(value, issue) : undefined
  return meant !== undefined && meant !== value && Reflect.set(Object(holder), key, meant)
}

function meantBy(value: unknown, issue: z.core.$ZodIssue): unknown {
  if (issue.code === 'invalid_value' && typeof value !== 'object')
    return issue.values.find((choice) => spelt(String(value), [String(choice)]))
  if (issue.code !== 'invalid_type') return undefined
  const inner = typeof value === 'string' ? jsonOf(value) : undefined
  switch (issue.expected) {
    case 'string':
      // For a path, a number is more likely a line or a place in a list than a file's name.
      if (/path$/i.test(String(issue.path.at(-1)))) return undefined
      // 1.10 has lost a digit by now, so only whole numbers are safe.
      return Number.isSafeInteger(value) ? String(value) : undefined
    case 'int':
    case 'number':
      return typeof inner === 'number' && Math.abs(inner) <= Number.MAX_SAFE_INTEGER ? inner : undefined
    case 'boolean':
      return [true, false].find((flag) => typeof value === 'string' && value.trim().toLowerCase() === String(flag))
    case 'object':
    case 'record':
      return isRecord(inner) ? inner : undefined
    case 'tuple':
    case 'array':
      if (Array.isArray(inner)) return inner
      // A list that was cut short is not one item.
      return Array.isArray(value) || (typeof value === 'string' && /^\s*(\[|$)/.test(value)) ? undefined : [value]
    default:
      return undefined
  }
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
