import type { Inspection, MemberSpec, Swarm } from '../../core/index.js'
import { otherFolder } from '../../lib/command-folder.js'
import { containment } from '../../lib/services/containment.js'
import { findDiscard } from './discards.js'
import { readLine, type Line } from './shell/line.js'
import { findHazard } from './shell/searches.js'

export const KEY = 'permission-rules'

export interface InspectedLine extends Line {
  /** Where it starts, if not in the member's own folder. */
  folder?: string
  /** A denied file that one of its searches would read. */
  finds?: string
  /** Its first command that deletes or discards files. Only looked for where commands run unasked. */
  discard?: string
}

export const lineOf = ({ facts }: Pick<Inspection, 'facts'>): InspectedLine | undefined =>
  facts?.[KEY] as InspectedLine | undefined

/** Reads a shell line where the member runs, since only there can its paths be resolved. `isDenied` is absent if no rule denies a read. */
export async function inspectLine(
  swarm: Swarm,
  call: Inspection,
  member: MemberSpec,
  isDenied?: (path: string) => boolean,
): Promise<Inspection> {
  const { fs } = swarm.system
  const { command, cwd } = call.input
  const line: InspectedLine =
    typeof command === 'string'
      ? readLineIn(swarm, command, member.cwd, otherFolder(swarm.system, member.cwd, cwd))
      : { parts: [], doubt: 'It names no command.' }
  if (swarm.use(containment)?.autoAllows(member)) line.discard = findDiscard(fs, String(command), line, member)
  for (const part of line.parts) {
    for (const search of part.searches.filter(({ links }) => links || isDenied)) {
      const { denied, outside } = await findHazard(fs, search, member.roots.read, isDenied ?? (() => false))
      line.finds ??= denied
      if (outside) part.names.push(outside)
    }
  }
  return {
    ...call,
    paths: [...new Set([...call.paths, ...line.parts.flatMap(({ names, writes }) => [...names, ...writes])])],
    commands: line.parts.filter(({ argv }) => argv.length > 0).map(({ argv, text }) => ({ argv, text })),
    facts: { ...call.facts, [KEY]: line },
  }
}

/** A line that starts in another folder is judged as if it began with a `cd`. */
function readLineIn({ system: { fs, env } }: Swarm, command: string, own: string, folder?: string): InspectedLine {
  const line = readLine(command, fs, folder ?? own, env.HOME)
  if (!folder) return line
  const move = readLine(
    `cd ${/^[\w./@-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`}`,
    fs,
    own,
    env.HOME,
  )
  return { ...move, ...line, parts: [...move.parts, ...line.parts], folder }
}

/** Another agent's own search does not leave denied files out, as our Grep does. */
export async function inspectSearch(
  { system }: Swarm,
  call: Inspection,
  member: MemberSpec,
  isDenied: (path: string) => boolean,
): Promise<Inspection> {
  for (const folder of call.paths) {
    const { denied } = await findHazard(system.fs, { folder, hidden: true, ignored: true }, member.roots.read, isDenied)
    if (denied) return { ...call, doubt: `It may read ${denied}, which a rule protects.` }
  }
  return call
}
