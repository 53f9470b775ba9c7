import { basename, isAbsolute, relative } from 'node:path'
import * as z from 'zod'
import { isInside, type FileSystem, type Swarm, type Tool, type ToolContext } from '../../core/index.js'
import { compileGlob, splitGlob } from '../../lib/glob/index.js'
import { walk } from '../../lib/walk/index.js'
import { isBinary, MAX_FILE_BYTES } from './file.js'
import { matchLines, type Matches } from './match-lines.js'

const MAX_FILES = 500
const MAX_MATCHES = 200
const MAX_LINE_CHARS = 300
const BATCH_CHARS = 1_000_000
// How many files are put to the policy in one round trip.
const BATCH_FILES = 128
// The `!` that turns a glob round, or else the empty start of the glob.
const NEGATION = /^(!(?!\())?/

const globInput = z.object({
  pattern: z.string().min(1).max(1000),
  path: z.string().optional().describe('The folder to search'),
})
const grepInput = z.object({
  pattern: z.string().min(1).describe('A JavaScript regular expression. Start it with (?i) to ignore case'),
  path: z.string().optional().describe('A file or folder'),
  glob: z.string().max(1000).optional().describe('Only files that match, such as *.ts'),
})

/** The folders that a pattern begins with are part of the path, so that `../*` and `/etc/*` are judged by where they lead. */
function placeOf({ system }: Swarm, { pattern, path }: z.infer<typeof globInput>): { folder: string; rest: string } {
  const { base, rest } = pattern.startsWith('!') ? { base: '', rest: pattern } : splitGlob(system.fs, pattern)
  return { folder: isAbsolute(base) || base.startsWith('~/') ? base : `${path || '.'}/${base}`, rest: rest || '*' }
}

export const globTool = (swarm: Swarm): Tool<z.infer<typeof globInput>> => ({
  name: 'Glob',
  description: 'List the files that match a pattern, such as src/**/*.ts. Skips what git ignores.',
  input: globInput,
  access: 'read',
  side: 'runtime',
  paths: (input) => [placeOf(swarm, input).folder],
  describe: ({ pattern, path }) => `Glob ${pattern}${path ? ` in ${path}` : ''}`,
  async run(input, context) {
    const found: string[] = []
    for await (const path of onlyReadable(context, files(swarm, context, placeOf(swarm, input).rest))) {
      if (found.length === MAX_FILES)
        return `${found.join('\n')}\n[More than ${MAX_FILES} files match. Narrow the pattern.]`
      found.push(shown(context, path))
    }
    return found.join('\n') || 'No file matches.'
  },
})

export const grepTool = (swarm: Swarm): Tool<z.infer<typeof grepInput>> => ({
  name: 'Grep',
  description: 'Search the lines of files, and give path:line:text. Skips what git ignores.',
  input: grepInput,
  access: 'read',
  side: 'runtime',
  paths: ({ path }) => [path || '.'],
  describe: ({ pattern, path }) => `Grep ${pattern}${path ? ` in ${path}` : ''}`,
  async run({ pattern, glob }, context) {
    const regex = pattern.startsWith('(?i)') ? new RegExp(pattern.slice(4), 'i') : new RegExp(pattern)
    const paths = files(swarm, context, glob && !glob.includes('/') ? glob.replace(NEGATION, '$&**/') : glob)
    const found: string[] = []
    for await (const texts of readInBatches(swarm.system.fs, paths)) {
      const matches = await search(context, regex, texts)
      // Only files with a match are put to the policy, so its cost does not grow with the repo.
      for await (const path of onlyReadable(context, matches.keys())) {
        for (const [number, line] of matches.get(path) ?? []) {
          if (found.length === MAX_MATCHES)
            return `${found.join('\n')}\n[More than ${MAX_MATCHES} lines match. Narrow the search.]`
          found.push(`${shown(context, path)}:${number}:${line.slice(0, MAX_LINE_CHARS)}`)
        }
      }
    }
    return found.join('\n') || 'No line matches.'
  },
})

async function search({ readable }: ToolContext, regex: RegExp, texts: [string, string][]): Promise<Matches> {
  let matches = await matchLines(regex, texts, MAX_MATCHES + 1)
  if (matches) return matches
  // A file that the member may not read must not fail its search: the failure would tell what the file holds.
  const allowed = new Set(await readable(texts.map(([path]) => path)))
  const rest = texts.filter(([path]) => allowed.has(path))
  if (rest.length < texts.length) matches = await matchLines(regex, rest, MAX_MATCHES + 1)
  if (!matches)
    throw new Error('The pattern is too slow. Simplify it: nested repeats such as (a+)+ are the usual cause.')
  return matches
}

/** Each text file's path and text. */
async function* readInBatches(fs: FileSystem, paths: AsyncIterable<string>): AsyncGenerator<[string, string][]> {
  let batch: [string, string][] = []
  let size = 0
  for await (const path of paths) {
    // Read in one go, so that hundreds of searches at once hold one descriptor between them.
    const bytes = await fs.promises
      .stat(path)
      .then((stats) => (stats.size > MAX_FILE_BYTES ? undefined : fs.readFileSync(path)))
      .catch(() => undefined)
    if (!bytes || isBinary(bytes)) continue
    batch.push([path, new TextDecoder().decode(bytes)])
    size += bytes.length
    if (size < BATCH_CHARS) continue
    yield batch
    batch = []
    size = 0
  }
  yield batch
}

/** Leaves out the files that any plugin keeps from `Read`. */
async function* onlyReadable(
  { readable }: ToolContext,
  paths: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<string> {
  const batch: string[] = []
  for await (const path of paths) if (batch.push(path) === BATCH_FILES) yield* await readable(batch.splice(0))
  yield* await readable(batch)
}

async function* files(
  swarm: Swarm,
  { paths: [top = ''], signal }: ToolContext,
  glob: string | undefined,
): AsyncGenerator<string> {
  const { fs } = swarm.system
  const stats = fs.statSync(top, { throwIfNoEntry: false })
  if (!stats) throw new Error(`${top} does not exist.`)
  const matches = glob ? matcherOf(glob) : undefined
  for await (const path of stats.isFile() ? [top] : walk(fs, top, { signal })) {
    if (matches?.(relative(top, path) || basename(path)) ?? true) yield path
  }
}

function matcherOf(glob: string): (path: string) => boolean {
  const rest = glob.replace(NEGATION, '')
  const matches = compileGlob(rest.replace(/^\.\//, ''))
  return rest === glob ? matches : (path) => !matches(path)
}

const shown = ({ member: { cwd } }: ToolContext, path: string): string =>
  isInside(cwd, path) ? relative(cwd, path) : path
