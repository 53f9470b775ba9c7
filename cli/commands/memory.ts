import { text as readAll } from 'node:stream/consumers'
import { printable, userName, type MemoryEntry } from '../../core/index.js'
import { projectMemory } from '../../plugins/memory-team/index.js'
import { print, UsageError } from '../exit.js'
import { refuseMembers } from '../host.js'
import { reserveStdout } from '../json-events.js'
import { loadTeam } from '../load-team.js'
import { oneLine, table } from '../../lib/table/index.js'

interface Common {
  config?: string
  json?: boolean
}
type Named = Common & { name: string; scope?: MemoryEntry['scope'] }

async function load({ config }: Common): Promise<NonNullable<typeof projectMemory.api>> {
  reserveStdout()
  const memory = (await loadTeam({ file: config })).use(projectMemory)
  if (!memory) throw new UsageError("This team has no memory. Add teamMemory() to the config's plugins.")
  return memory
}

const toJson = (entries: MemoryEntry[]): string =>
  JSON.stringify(entries, ['name', 'scope', 'type', 'description', 'author', 'path', 'content'])

export async function list(args: Common): Promise<void> {
  const entries = await (await load(args)).list()
  if (args.json) return void print(toJson(entries))
  const rows = entries.map(({ name, scope, type, description }) => [name, scope, type, description].map(oneLine))
  print(
    rows.length > 0
      ? table([['NAME', 'SCOPE', 'TYPE', 'DESCRIPTION'], ...rows])
      : 'Memory is empty. `swarm memory add NAME TEXT` writes an entry.',
  )
}

export async function show(args: Named): Promise<void> {
  const entries = await (await load(args)).read(args.name, args.scope)
  const texts = entries.map(
    ({ name, scope, type, description, path, content }) =>
      `${name} (${scope}, ${type}): ${description}\n${path}\n\n${content}`,
  )
  print(args.json ? toJson(entries) : printable(texts.join('\n\n')))
}

export async function add(
  args: Named & { type: MemoryEntry['type']; text?: string[]; description?: string },
): Promise<void> {
  refuseMembers('memory add')
  const { name, type, scope, description, text = [] } = args
  const words = text.join(' ')
  const content = words || (process.stdin.isTTY ? '' : (await readAll(process.stdin)).trimEnd())
  const entry = await (await load(args)).write({ name, type, scope, description, content, author: userName() })
  print(oneLine(`Saved ${entry.name} in ${entry.scope} memory.`))
}

export async function remove(args: Named): Promise<void> {
  refuseMembers('memory remove')
  const entry = await (await load(args)).remove(args.name, args.scope)
  print(oneLine(`Removed ${entry.name} from ${entry.scope} memory.`))
}
