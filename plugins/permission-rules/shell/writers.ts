import { basename } from 'node:path'
import { isListed, parseArgs } from './options.js'
import { isHarmlessSed } from './scripts.js'

/** A program that changes the files that it names. */
interface Writer {
  /** Which operands it changes. With `trees`, all of them and what is under them. */
  changes: 'trees' | 'operands' | 'last'
  /** With no options but these, it changes nothing else. If absent, that is never sure. */
  plainOptions?: string
}

const WRITERS = new Map<string, Writer>(
  Object.entries({
    rm: { changes: 'trees', plainOptions: '-r -R -f -v --recursive --force' },
    mv: { changes: 'trees', plainOptions: '-f -n -v' },
    chmod: { changes: 'trees' },
    chown: { changes: 'trees' },
    rmdir: { changes: 'operands', plainOptions: '-v' },
    unlink: { changes: 'operands' },
    shred: { changes: 'operands' },
    tee: { changes: 'operands', plainOptions: '-a --append' },
    touch: { changes: 'operands', plainOptions: '-c' },
    truncate: { changes: 'operands' },
    mkdir: { changes: 'operands', plainOptions: '-p -v --parents' },
    patch: { changes: 'operands' },
    sed: { changes: 'operands' },
    cp: { changes: 'last', plainOptions: '-r -R -a -p -f -n -v' },
    ln: { changes: 'last' },
    install: { changes: 'last' },
    rsync: { changes: 'last' },
  } satisfies Record<string, Writer>),
)

/** What a command changes, if its program is a known writer. The fields are those of `Effects`. */
export function writesOf(
  program: string,
  args: string[],
): { exact?: boolean; names?: string[]; writes?: string[]; trees?: string[] } {
  const name = basename(program)
  const writer = WRITERS.get(name)
  if (!writer) return {}
  const { options, operands } = parseArgs(args, {})
  const usesOnly = (list: string): boolean => name === program && options.every((each) => isListed(list, each.name))

  const [script = '', ...files] = operands
  const isInPlace = name === 'sed' && args.includes('-i') && args.every((arg) => !/^-.*i./.test(arg))
  if (isInPlace && usesOnly('-i -E -r -n') && script !== '' && isHarmlessSed(script))
    return { exact: true, names: files, writes: files }

  const exact = writer.plainOptions !== undefined && usesOnly(writer.plainOptions)
  const [sources, target = '.'] = [operands.slice(0, -1), operands.at(-1)]
  const copies = [target, ...sources.map((source) => `${target}/${basename(source)}`)]
  if (name === 'mv') return { exact, writes: [...sources, ...copies], trees: sources }
  return {
    exact,
    writes: writer.changes === 'last' ? copies : operands,
    trees: writer.changes === 'trees' ? operands : [],
  }
}
