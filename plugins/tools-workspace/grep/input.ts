import * as z from 'zod'

const flag = z.boolean().optional()
const count = z.number().int().min(0).optional()
const glob = z.string().max(1000)
const globs = z.union([glob, z.array(glob).max(50)]).optional()
const outputMode = z.enum(['content', 'files_with_matches', 'count'])

export const grepInput = z.object({
  pattern: z.string().min(1),
  path: z.string().optional(),
  glob: globs,
  exclude: globs,
  type: z.string().max(1000).optional(),
  output_mode: outputMode.optional(),
  '-i': flag,
  case_sensitive: flag,
  '-F': flag,
  '-w': flag,
  '-v': flag,
  multiline: flag,
  '-A': count,
  '-B': count,
  '-C': count,
  '-n': flag,
  '-o': flag,
  '-l': flag,
  '-c': flag,
  head_limit: count,
  offset: count,
})
export type GrepInput = z.infer<typeof grepInput>

/** Every request pays for this, so it has the common options only, and no bounds. */
export const shownSchema = {
  type: 'object',
  properties: {
    pattern: { type: 'string', description: 'A regular expression' },
    path: { type: 'string', description: 'A file or folder' },
    glob: { type: 'string', description: 'Only files that match, such as *.ts' },
    type: { type: 'string', description: 'Such as py' },
    output_mode: { type: 'string', enum: outputMode.options },
    '-i': { type: 'boolean' },
    '-A': { type: 'integer' },
    '-B': { type: 'integer' },
    '-C': { type: 'integer' },
    multiline: { type: 'boolean' },
    head_limit: { type: 'integer' },
  },
  required: ['pattern'],
}

const SPELLINGS = {
  pattern: ['query', '-e'],
  path: ['file_path', 'dir_path', 'directory'],
  glob: ['include', 'include_pattern', 'file_pattern', 'globs', '-g', '--glob'],
  exclude: ['exclude_pattern'],
  type: ['file_type', '-t', '--type'],
  '-i': ['i', 'case_insensitive', 'ignore_case', 'ignoreCase', '--ignore-case'],
  '-F': ['literal', 'fixed_strings'],
  '-v': ['invert_match'],
  multiline: ['-U'],
  '-A': ['A', 'after', 'after_context'],
  '-B': ['B', 'before', 'before_context'],
  '-C': ['C', 'context', 'context_lines'],
  '-n': ['n', 'line_numbers'],
  '-o': ['only_matching'],
  head_limit: ['limit', 'max_results'],
} satisfies Partial<Record<keyof GrepInput, string[]>>

export const aliases = Object.fromEntries(
  Object.entries(SPELLINGS).flatMap(([name, others]) => others.map((other) => [other, name])),
)

export const modeOf = (input: GrepInput): z.infer<typeof outputMode> =>
  input['-l'] ? 'files_with_matches' : input['-c'] ? 'count' : (input.output_mode ?? 'content')
