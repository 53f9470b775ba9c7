import { closest, distance } from 'fastest-levenshtein'
import * as z from 'zod'
import { SwarmError } from './errors.js'

/** A strict object schema whose error names, for each misspelt key, the likely one. */
export function options<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape)
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, known)}`).join(' ')
        : undefined,
  })
}

const lettersOf = (word: string): string => [...word.toLowerCase()].toSorted().join('')

/** "Did you mean …?" for a near miss, else the choices. */
export function suggest(word: string, known: string[]): string {
  if (known.length === 0) return 'There are none.'
  const lowered = known.map((name) => name.toLowerCase())
  // Swapped letters are two edits, yet the likelier slip: "modle" is "model", not "mode".
  const nearest = lowered.find((name) => lettersOf(name) === lettersOf(word)) ?? closest(word.toLowerCase(), lowered)
  const isNear = distance(word.toLowerCase(), nearest) <= Math.max(2, word.length / 3)
  return isNear ? `Did you mean "${known[lowered.indexOf(nearest)]}"?` : `The choices are: ${known.join(', ')}.`
}

/** One line a problem, each with its path. */
export const problemsOf = (error: z.ZodError): string[] =>
  error.issues.map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))

export const configError = (what: string, problems: string[]): SwarmError =>
  new SwarmError('CONFIG', `${what}:\n${problems.map((problem) => `  - ${problem}`).join('\n')}`)

/** Parses a plugin's options, or throws a config error with every problem's path. */
export function parseOptions<Schema extends z.ZodType>(
  owner: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const result = schema.safeParse(value)
  if (!result.success) throw configError(`Wrong options for ${owner}`, problemsOf(result.error))
  return result.data
}
