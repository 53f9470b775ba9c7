import { text as readAll } from 'node:stream/consumers'
import { printable, SwarmError, type MemoryEntry, type VerbContext } from '../../core/index.js'
import { userName } from '../../lib/user-name.js'
import { oneLine, table } from '../../lib/table/index.js'
import { projectMemory } from './index.js'
import type { Memory } from './memory.js'

interface Common {
  config?: string
  json?: boolean
}
type Named = Common & { name: string; scope?: MemoryEntry['scope'] }

async function load({ config }: Common, { loadTeam }: VerbContext): Promise<Memory> {
  const memory = (await loadTeam({ file: config, reserveStdout: true })).use(projectMemory)
  if (!memory) throw new SwarmError('USAGE', "This team has no memory. Add teamMemory() to the config's plugins.")
  return memory
}

const toJson = (entries: MemoryEntry[]): string =>
  JSON.stringify(entries, ['name', 'scope', 'type', 'description', 'author', 'path', 'content'])

export async function list(args: Common, context: VerbContext): Promise<void> {
  const entries = await (await load(args, context)).list()
  if (args.json) return context.print(toJson(entries))
  const rows = entries.map(({ name, scope, type, description }) => [name, scope, type, description].map(oneLine))
  context.print(
    rows.length > 0
      ? table([['NAME', 'SCOPE', 'TYPE', 'DESCRIPTION'], ...rows])
      : 'Memory is empty. `swarm memory add NAME TEXT` writes an entry.',
  )
}

export async function show(args: Named, context: VerbContext): Promise<void> {
  const entries = await (await load(args, context)).read(args.name, args.scope)
  const texts = entries.map(
    ({ name, scope, type, description, path, content }) =>
      `${name} (${scope}, ${type}): ${description}\n${path}\n\n${content}`,
  )
  context.print(args.json ? toJson(entries) : printable(texts.join('\n\n')))
}

export async function add(
  args: Named & { type: MemoryEntry['type']; text?: string[]; description?: string },
  context: VerbContext,
): Promise<void> {
  context.requireUser()
  const { name, type, scope, description, text = [] } = args
  const words = text.join(' ')
  const content = words || (process.stdin.isTTY ? '' : (await readAll(process.stdin)).trimEnd())
  const entry = await (await load(args, context)).write({ name, type, scope, description, content, author: userName() })
  context.print(oneLine(`Saved ${entry.name} in ${entry.scope} memory.`))
}

export async function remove(args: Named, context: VerbContext): Promise<void> {
  context.requireUser()
  const entry = await (await load(args, context)).remove(args.name, args.scope)
  context.print(oneLine(`Removed ${entry.name} from ${entry.scope} memory.`))
}
