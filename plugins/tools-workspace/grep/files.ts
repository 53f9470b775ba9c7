// Which files a search reads.
import type { FileSystem, System, ToolContext } from '../../../core/index.js'
import { walk } from '../../../lib/walk/index.js'
import { isBinary, MAX_FILE_BYTES } from '../file.js'
import { statTop } from '../search.js'
import { createFilter } from './filter.js'
import type { GrepInput } from './input.js'
import type { Query, Text } from './find.js'
import { withoutMatch } from './ripgrep.js'
import type { Aim, Reason, Skipped } from './skipped.js'

const BATCH_CHARS = 1_000_000

type Candidate = { path: string; aim: Aim }

/** In order. As in ripgrep, a file that `path` names is searched whatever the filters and .gitignore say. */
export async function* candidates(
  system: System,
  { paths: [top = ''], member, signal, readable }: ToolContext,
  input: GrepInput,
  query: Query,
  skipped: Skipped,
): AsyncGenerator<Candidate> {
  const filter = createFilter(input, top, member.cwd)
  const isFolder = statTop(system.fs, top).isDirectory()
  function onIgnored(path: string, isDirectory: boolean): void {
    const aim = isDirectory ? filter.aimAtFolder(path) : filter.aimAt(path)
    if (aim) skipped.add(path, 'ignored', aim)
  }
  const aimed = (paths: string[]): Candidate[] =>
    paths
      .map((path) => ({ path, aim: isFolder ? filter.aimAt(path) : 'named' }))
      .filter((file): file is Candidate => file.aim !== undefined)
  const asking = isFolder ? withoutMatch(system, top, query, filter.rough, signal) : Promise.resolve(new Set<string>())
  let ruledOut: Set<string> | undefined
  void asking.then((paths) => (ruledOut = paths))
  // The walk goes on while ripgrep reads.
  const waiting: Candidate[][] = []
  async function* release(unmatched: Set<string>): AsyncGenerator<Candidate> {
    for (const batch of waiting.splice(0))
      for (const { path, aim } of batch)
        // Judged before it is read, so that the note tells nothing of what it holds.
        if (aim === 'named' && (await readable([path])).length === 0) skipped.add(path, 'denied', aim)
        else if (!unmatched.has(path)) yield { path, aim }
  }
  for await (const paths of isFolder ? walk(system.fs, top, { signal, onIgnored }) : [[top]]) {
    waiting.push(aimed(paths))
    if (ruledOut) yield* release(ruledOut)
  }
  yield* release(await asking)
  signal.throwIfAborted()
}

export async function* readInBatches(
  fs: FileSystem,
  files: AsyncIterable<Candidate>,
  skipped: Skipped,
): AsyncGenerator<Text[]> {
  let batch: Text[] = []
  let size = 0
  for await (const { path, aim } of files) {
    const read = await readText(fs, path).catch(() => 'unreadable' as const)
    if (typeof read === 'string') {
      skipped.add(path, read, aim)
      continue
    }
    batch.push([path, read.text])
    size += read.text.length
    if (size < BATCH_CHARS) continue
    yield batch
    batch = []
    size = 0
  }
  yield batch
}

async function readText(fs: FileSystem, path: string): Promise<{ text: string } | Reason> {
  const stats = await fs.promises.stat(path)
  if (!stats.isFile()) return 'special'
  if (stats.size > MAX_FILE_BYTES) return 'large'
  // Read in one go, so that hundreds of searches at once hold one descriptor between them.
  const bytes = fs.readFileSync(path)
  return isBinary(bytes) ? 'binary' : { text: new TextDecoder().decode(bytes) }
}
