import type { Inspection } from '../../core/index.js'
import { lineOf } from './inspect.js'
import type { Part } from './shell/command.js'

/** The files that a call reads and changes. Paths are absolute, with links resolved. A folder stands for all that is in it. */
export interface TouchedFiles {
  /** What it reads or searches, or may. */
  reads: string[]
  /** What it makes, changes or removes, or may. A program that we don't know may write any file that it is given. */
  writes: string[]
  /** Those of `writes` whose text a shell line spells out, as `cat > FILE <<EOF` does. */
  hereDocuments: string[]
  /** Whether the lists are complete. They are not for `npm test`, whose script can touch files that the line never names. */
  isCertain: boolean
}

/** What a request reads and writes, whether it is a shell line or a call of any other tool. */
export function touchedFiles(request: Pick<Inspection, 'access' | 'paths' | 'doubt' | 'facts'>): TouchedFiles {
  const { access, paths, doubt } = request
  const line = lineOf(request)
  if (!line)
    return {
      reads: [...paths],
      writes: access === 'read' ? [] : [...paths],
      hereDocuments: [],
      isCertain: !doubt && (access === 'read' || access === 'edit') && paths.length > 0,
    }

  const { parts } = line
  const reads = unique(parts.flatMap(({ names, searches }) => [...names, ...searches.map(({ folder }) => folder)]))
  const writes = parts.flatMap((part) => (isUnderstood(part) ? part.writes : [...part.writes, ...part.names]))
  const isDoubted = Boolean(doubt ?? line.doubt)
  return {
    reads,
    // In `find db | xargs rm`, what one command reads is what the next one removes.
    writes: unique(isDoubted || parts.some(mayWriteUnnamedFile) ? [...writes, ...reads] : writes),
    // A redirection is a part of its own, before its command.
    hereDocuments: parts.flatMap((part, index) => (/^cat\s.*<</.test(parts[index + 1]?.text ?? '') ? part.writes : [])),
    isCertain: !isDoubted && parts.every(isUnderstood),
  }
}

const unique = (paths: string[]): string[] => [...new Set(paths)]

const isUnderstood = ({ harmless, exact }: Part): boolean => harmless || exact

/** Whether a command's words, or the target of a redirection, are known only once the line runs. */
const mayWriteUnnamedFile = (part: Part): boolean =>
  !isUnderstood(part) && (part.argv.length > 0 ? part.unknown.length > 0 : part.writes.length > 0)
