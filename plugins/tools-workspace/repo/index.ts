import { dirname, resolve } from 'node:path'
import * as z from 'zod'
import {
  HOST,
  resolvePath,
  type AuditEntry,
  type HistoryEntry,
  type MemberSpec,
  type Swarm,
} from '../../../core/index.js'
import { atStart, onTheWay } from './find.js'
import { openWorkspace } from './workspace.js'

const NAME = 'tools-workspace'
const METHOD = 'repo-instructions'
const FILE_TOOLS = new Set(['Read', 'Edit', 'Write'])
const MAX_REMEMBERED = 500

const strings = z.array(z.string())
/** Without `paths`, it asks for what comes at the start. */
const question = z.object({ paths: strings.optional(), given: strings.default([]) })
const answer = z.object({ text: z.string(), folders: strings.default([]), warnings: strings })
/** The `data` of the mail that holds folders' instructions. */
const mark = z.object({ instructionsOf: strings })

/** Where a member has worked since it was last briefed. */
interface Visits {
  waiting: Set<string>
  done: Set<string>
  /** The folders whose instructions it has. Read from its history when first needed. */
  given?: string[]
}

/** Gives members the repo's own instructions and skills. Files are read beside the member, and the host keeps count. */
export function addRepoInstructions(swarm: Swarm): void {
  const { fs } = swarm.system
  const visits = new Map<string, Visits>()
  const warned = new Set<string>()
  const callsModel = ({ agent }: MemberSpec): boolean => swarm.agents.get(agent)?.callsModel === true

  swarm.hooks.onMemberStart.tap(NAME, (member) =>
    member.serve(METHOD, async (params) => {
      const { paths, given } = question.parse(params)
      const workspace = openWorkspace(swarm, member)
      const real = paths?.filter((path) => fs.existsSync(path)).map((path) => resolvePath(fs, workspace.cwd, path))
      const found = real ? await onTheWay(workspace, real, given) : { text: await atStart(workspace) }
      return { ...found, warnings: workspace.warnings }
    }),
  )

  async function ask(name: string, params: z.input<typeof question>): Promise<z.output<typeof answer>> {
    const found = answer.parse(await swarm.members.request(name, METHOD, params))
    for (const text of found.warnings) {
      if (!warned.has(text)) swarm.emit({ type: 'notice', level: 'warning', text })
      warned.add(text)
    }
    return found
  }

  swarm.instructions.add(async (member) => {
    // A briefing follows each compaction and restart, after which only the history can say what the member has.
    if (callsModel(member))
      visits.set(member.name, { waiting: visits.get(member.name)?.waiting ?? new Set(), done: new Set() })
    return (await ask(member.name, {})).text
  })

  swarm.hooks.onEvent.tap(NAME, (event) => {
    if (event.type === 'member_removed') visits.delete(event.member)
    if (event.type !== 'decision' || event.entry.behavior !== 'allow') return
    const visit = visits.get(event.entry.workerName)
    for (const folder of foldersOf(event.entry)) if (!visit?.done.has(folder)) visit?.waiting.add(folder)
  })

  // Mail that is sent here is read in this very step.
  swarm.hooks.onStep.tap(NAME, async ({ member: { name } }) => {
    const visit = visits.get(name)
    if (!visit?.waiting.size) return
    const paths = [...visit.waiting]
    visit.waiting.clear()
    visit.given ??= givenInHistory(swarm, name)
    const { text, folders } = await ask(name, { paths, given: visit.given })
    if (text) await swarm.send({ to: name, text, delivery: 'silent', data: { instructionsOf: folders } })
    visit.given.push(...folders)
    if (visit.done.size > MAX_REMEMBERED) visit.done.clear()
    for (const path of paths) visit.done.add(path)
  })
}

/** The folders that a call works in. */
function foldersOf({ toolName, paths, input, commands, cwd }: AuditEntry): string[] {
  if (FILE_TOOLS.has(toolName)) return paths.map((path) => dirname(path))
  if (toolName !== 'Bash') return []
  let folder = resolve(cwd, typeof input.cwd === 'string' ? input.cwd : '.')
  const folders = [folder]
  for (const { argv } of commands) if (argv[0] === 'cd' && argv[1]) folders.push((folder = resolve(folder, argv[1])))
  return folders.filter((each) => each !== cwd)
}

function givenInHistory(swarm: Swarm, name: string): string[] {
  const folders: string[] = []
  for (const entry of contextBackwards(swarm, name))
    for (const { from, data } of entry.kind === 'mail' ? entry.messages : [])
      if (from === HOST) folders.push(...(mark.safeParse(data).data?.instructionsOf ?? []))
  return folders
}

/** What the member's model still sees: back to the last summary, and the entries that it kept. */
function* contextBackwards({ members }: Swarm, name: string): Generator<HistoryEntry> {
  let left = Infinity
  let before: number | undefined
  do {
    const page = members.history(name, { before })
    for (const entry of page.entries.toReversed()) {
      if (entry.kind === 'summary') left = left === Infinity ? entry.keep : left
      else if (left-- > 0) yield entry
      else return
    }
    before = page.before
  } while (before !== undefined)
}
