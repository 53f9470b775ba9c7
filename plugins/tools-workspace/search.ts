import { basename, isAbsolute, relative } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { createContext, Script } from 'node:vm'
import * as z from 'zod'
import { isInside, type Swarm, type Tool, type ToolContext } from '../../core/index.js'
import { compileGlob, splitGlob } from '../../lib/glob/index.js'
import { readFilter } from '../permission-rules/index.js'
import { walk } from '../../lib/walk/index.js'
import { isBinary, MAX_FILE_BYTES } from './file.js'

const MAX_FILES = 500
const MAX_MATCHES = 200
const MAX_LINE_CHARS = 300
const REGEX_LIMIT_MS = 1000
const BATCH_CHARS = 1_000_000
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
    for await (const path of files(swarm, context, placeOf(swarm, input).rest)) {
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
    const { fs } = swarm.system
    const regex = pattern.startsWith('(?i)') ? new RegExp(pattern.slice(4), 'i') : new RegExp(pattern)
    const found: string[] = []
    let batch: [string, string][] = []
    let size = 0
    for await (const path of files(
      swarm,
      context,
      glob && !glob.includes('/') ? glob.replace(NEGATION, '$&**/') : glob,
    )) {
      // Read in one go, so that hundreds of searches at once hold one descriptor between them.
      const bytes = await fs.promises
        .stat(path)
        .then((stats) => (stats.size > MAX_FILE_BYTES ? undefined : fs.readFileSync(path)))
        .catch(() => undefined)
      if (!bytes || isBinary(bytes)) continue
      batch.push([shown(context, path), new TextDecoder().decode(bytes)])
      if ((size += bytes.length) < BATCH_CHARS) continue
      await searchWithinLimit(regex, batch, found)
      ;[batch, size] = [[], 0]
      if (found.length > MAX_MATCHES) break
    }
    await searchWithinLimit(regex, batch, found)
    if (found.length > MAX_MATCHES) found[MAX_MATCHES] = `[More than ${MAX_MATCHES} lines match. Narrow the search.]`
    return found.join('\n') || 'No line matches.'
  },
})

async function* files(
  swarm: Swarm,
  { member, paths: [top = ''], signal }: ToolContext,
  glob: string | undefined,
): AsyncGenerator<string> {
  const { fs } = swarm.system
  const stats = fs.statSync(top, { throwIfNoEntry: false })
  if (!stats) throw new Error(`${top} does not exist.`)
  const isHidden = swarm.use(readFilter)
  const matches = glob ? matcherOf(glob) : undefined
  for await (const path of stats.isFile() ? [top] : walk(fs, top, { signal })) {
    if ((matches?.(relative(top, path) || basename(path)) ?? true) && !isHidden?.(path, member)) yield path
  }
}

function matcherOf(glob: string): (path: string) => boolean {
  const rest = glob.replace(NEGATION, '')
  const matches = compileGlob(rest.replace(/^\.\//, ''))
  return rest === glob ? matches : (path) => !matches(path)
}

const shown = ({ member: { cwd } }: ToolContext, path: string): string =>
  isInside(cwd, path) ? relative(cwd, path) : path

let timed: { script: Script; context: { work?: () => void } } | undefined
let queue = Promise.resolve()

/** A regular expression can take for ever, and would stop the whole host. Only a script's time-out can end one. */
async function searchWithinLimit(regex: RegExp, batch: [string, string][], found: string[]): Promise<void> {
  // One search for each turn of the event loop, so that the limits of many do not add up to one long pause.
  await (queue = queue.then(() => setImmediate()))
  timed ??= { script: new Script('work()'), context: createContext({}) }
  timed.context.work = () => {
    for (const [name, text] of batch) {
      for (const [index, line] of text.split(/\r?\n/).entries()) {
        if (found.length > MAX_MATCHES) return
        if (regex.test(line)) found.push(`${name}:${index + 1}:${line.slice(0, MAX_LINE_CHARS)}`)
      }
    }
  }
  try {
    timed.script.runInContext(timed.context, { timeout: REGEX_LIMIT_MS })
  } catch (cause) {
    throw new Error('The pattern is too slow. Simplify it: nested repeats such as (a+)+ are the usual cause.', {
      cause,
    })
  } finally {
    timed.context.work = undefined
  }
}
