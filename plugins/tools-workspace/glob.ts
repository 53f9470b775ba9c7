import { basename, isAbsolute } from 'node:path'
import * as z from 'zod'
import type { Swarm, Tool, ToolContext } from '../../core/index.js'
import { compileGlob, splitGlob } from '../../lib/glob/index.js'
import { below, walk } from '../../lib/walk/index.js'
import { NEGATION, onlyReadable, shown, statTop } from './search.js'

const MAX_FILES = 500

const globInput = z.object({
  pattern: z.string().min(1).max(1000),
  path: z.string().optional().describe('The folder to search'),
})

/** The folders that a pattern begins with are part of the path, so that `../*` and `/etc/*` are judged by where they lead. */
function placeOf({ system }: Swarm, { pattern, path }: z.infer<typeof globInput>): { folder: string; rest: string } {
  const { base, rest } = pattern.startsWith('!') ? { base: '', rest: pattern } : splitGlob(system.fs, pattern)
  return { folder: isAbsolute(base) || base.startsWith('~/') ? base : `${path || '.'}/${base}`, rest: rest || '*' }
}

export const globTool = (swarm: Swarm): Tool<z.infer<typeof globInput>> => ({
  name: 'Glob',
  standsInFor: ['LS', 'list_dir', 'list_directory', 'list_files', 'find_files', 'file_search'],
  description: 'List the files that match a pattern, such as src/**/*.ts. Skips what git ignores.',
  input: globInput,
  aliases: { glob: 'pattern', glob_pattern: 'pattern', directory: 'path', dir_path: 'path', target_directory: 'path' },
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

async function* files(
  { system: { fs } }: Swarm,
  { paths: [top = ''], signal }: ToolContext,
  glob: string,
): AsyncGenerator<string> {
  const matches = matcherOf(glob)
  if (statTop(fs, top).isFile()) return yield* matches(basename(top)) ? [top] : []
  const depth = /\*\*|[!(]/.test(glob) ? Infinity : glob.split('/').length
  const prune = (_name: string, isFolder: boolean, path: string): boolean =>
    isFolder ? below(top, path).split('/').length >= depth : !matches(below(top, path))
  for await (const paths of walk(fs, top, { signal, prune })) yield* paths
}

function matcherOf(glob: string): (path: string) => boolean {
  const rest = glob.replace(NEGATION, '')
  const matches = compileGlob(rest.replace(/^\.\//, ''))
  return rest === glob ? matches : (path) => !matches(path)
}
