import type { Swarm, Tool, ToolContext } from '../../../core/index.js'
import { pathOutside } from '../../../lib/path-outside.js'
import { onlyReadable, shown } from '../search.js'
import { candidates, readInBatches } from './files.js'
import { aliases, grepInput, modeOf, shownSchema, type GrepInput } from './input.js'
import type { Found, Matches, Query, Text } from './find.js'
import { matchLines } from './match-lines.js'
import { compilePattern, hintsFor } from './pattern.js'
import { createPage, rowsOf } from './print.js'
import { createSkipped } from './skipped.js'

export const grepTool = ({ system, secrets, paths: { root } }: Swarm): Tool<GrepInput> => ({
  name: 'Grep',
  standsInFor: ['rg', 'grep_search', 'grep_files', 'search_files', 'search_file_content', 'codebase_search'],
  description: "Search files, with ripgrep's options, and give path:line:text. Skips what git ignores.",
  input: grepInput,
  jsonSchema: shownSchema,
  aliases,
  access: 'read',
  side: 'runtime',
  paths: ({ path }) => [path || '.'],
  describe: ({ pattern, path }) => `Grep ${pattern}${path ? ` in ${path}` : ''}`,
  async run(input, context) {
    const page = createPage(input)
    const skipped = createSkipped(context)
    const { regex, notes } = compilePattern(input)
    const query = {
      regex,
      multiline: input.multiline,
      invert: input['-v'],
      onlyMatching: input['-o'],
      maxHits: modeOf(input) === 'content' ? page.needs : 1,
      countAll: modeOf(input) === 'count',
    }
    const env = { PATH: pathOutside(system, [root, ...context.member.roots.write]) }
    const files = candidates({ ...system, env }, context, input, query, skipped)
    files: for await (const texts of readInBatches(system.fs, files, skipped)) {
      const matches = await search(context, query, texts)
      // Only files with a match are put to the policy, so its cost does not grow with the repo.
      for await (const path of onlyReadable(context, matches.keys())) {
        const found = matches.get(path)
        for (const row of found ? rowsOf(shown(context, path), masked(secrets, found, input), input) : [])
          if (!page.add(row)) break files
      }
    }
    const isEmpty = page.isEmpty()
    notes.push(...(await skipped.notes(isEmpty)), ...(isEmpty ? hintsFor(input) : []))
    return [page.text(), ...notes.map((note) => `[${note}]`)].join('\n')
  },
})

/** The file is masked whole, since a row may hold only a part of a credential. */
function masked({ mask }: Swarm['secrets'], found: Found, input: GrepInput): Found {
  if (modeOf(input) !== 'content') return found
  const text = found.lines.join('\n')
  const safe = mask(text)
  if (safe === text) return found
  const lines = safe.split('\n')
  const hits = found.hits.map(([index, part]): Found['hits'][number] => {
    const line = lines[index] ?? ''
    return [index, line.includes(part) ? part : line]
  })
  return { ...found, lines, hits }
}

async function search({ readable }: ToolContext, query: Query, texts: Text[]): Promise<Matches> {
  let matches = await matchLines(query, texts)
  if (matches) return matches
  // A file that the member may not read must not fail its search: the failure would tell what the file holds.
  const allowed = new Set(await readable(texts.map(([path]) => path)))
  const rest = texts.filter(([path]) => allowed.has(path))
  if (rest.length < texts.length) matches = await matchLines(query, rest)
  if (!matches)
    throw new Error('The pattern is too slow. Simplify it: nested repeats such as (a+)+ are the usual cause.')
  return matches
}
