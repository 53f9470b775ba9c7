import { createHash } from 'node:crypto'
import { join, relative } from 'node:path'
import * as z from 'zod'
import { isInside, LEAD, SwarmError, type FileSystem, type StoredTeam, type Swarm } from '../../core/index.js'
import { touchedFiles } from '../permission-rules/index.js'
import { TOPIC } from './gate.js'
import { gitIn } from './git.js'
import { entriesOf, type Run } from './staging.js'

// Git can't tell a source file that a rule hides by accident from build output. Only who wrote it can, so that is noted.

const NAME = 'worktrees'
const LOG = 'worktrees-written'
const REQUEST = 'worktrees/ignored'
const PATHS_A_CALL = 200
const MAX_LISTED = 20

/** `was` is the digest from before the member's first write. A file that has it again holds nothing of the member's. */
const written = z.object({
  member: z.string(),
  path: z.string(),
  was: z.string().optional(),
  /** A landing was refused for it, or then went ahead without it. */
  told: z.enum(['refused', 'left']).optional(),
})
type Written = z.infer<typeof written>
const found = z.object({ path: z.string(), rule: z.string().optional() })
type Found = z.infer<typeof found>

export interface Ignored {
  /** A line for each file that the member wrote and git ignores, with the rule, unless a landing has left it out. */
  list(name: string): Promise<string[]>
  /**
   * Throws the first time that it finds such a file, and every time if a `verify` might pass thanks to it.
   * Otherwise returns what to call once the work has landed.
   */
  refuse(name: string, hasVerify: boolean): Promise<() => Promise<void>>
}

export function watchIgnored(swarm: Swarm, gitOf: (name: string) => Run, folderOf: (name: string) => string): Ignored {
  const { fs } = swarm.system
  const log = () => swarm.store(LOG, written)
  const files = new Map<string, Written>()
  const keyOf = ({ member, path }: Written): string => `${member}/${path}`
  const filesOf = (name: string): Written[] => [...files.values()].filter(({ member }) => member === name)
  /** A decision comes without the facts of its request. */
  const typed = new Map<string, string[]>()

  swarm.hooks.onStart.tap(NAME, () => {
    for (const file of log().read()) files.set(keyOf(file), file)
  })
  swarm.hooks.onPermissionRequest.tap(NAME, (request) => {
    const paths = request.dryRun ? [] : touchedFiles(request).hereDocuments
    if (paths.length > 0) typed.set(request.id, paths)
  })
  swarm.hooks.onEvent.tap(NAME, (event) => {
    if (event.type !== 'decision' || event.entry.topic === TOPIC) return
    const { id, access, paths, behavior, workerName: member } = event.entry
    const targets = access === 'edit' ? paths : (typed.get(id) ?? [])
    typed.delete(id)
    if (behavior !== 'allow' || targets.length === 0) return
    const { worktreePath, node } = swarm.members.get(member).spec
    for (const target of targets) {
      if (!worktreePath || !isInside(worktreePath, target)) continue
      const file: Written = { member, path: relative(worktreePath, target) }
      if (files.has(keyOf(file))) continue
      if (!node) file.was = digestOf(fs, target)
      files.set(keyOf(file), file)
      log().append(file)
    }
  })
  // An ignored file does not travel, so it is looked for where it was written.
  swarm.hooks.onMemberStart.tap(NAME, ({ spec: { name, node, worktreePath }, serve }) => {
    if (node && worktreePath)
      serve(REQUEST, (own) =>
        ignoredAmong(written.array().parse(own), worktreePath, gitIn(swarm, worktreePath, name), fs),
      )
  })

  async function find(name: string, own: Written[]): Promise<Found[]> {
    if (own.length === 0) return []
    return swarm.members.list().some((member) => member.name === name && member.node)
      ? found.array().parse(await swarm.members.request(name, REQUEST, own))
      : ignoredAmong(own, folderOf(name), gitOf(name), fs)
  }

  async function refuse(name: string, hasVerify: boolean): Promise<() => Promise<void>> {
    const own = filesOf(name)
    const hidden = new Map((await find(name, own)).map((each) => [each.path, each]))
    const atIssue = own.filter((file) => hidden.has(file.path) && (hasVerify || isPending(file))).toSorted(byPath)
    const list = linesOf(atIssue.flatMap(({ path }) => hidden.get(path) ?? []))
      .map((line) => `\n- ${line}`)
      .join('')
    if (atIssue.some(({ told }) => hasVerify || !told)) {
      for (const file of atIssue) file.told = 'refused'
      log().replace([...files.values()])
      const scratch = hasVerify
        ? 'If it is scratch or must stay out of git, delete it, or undo your edit, and say so in your report: the check must pass without it.'
        : 'If it is scratch or must stay out of git, try again, and the rest will land without it.'
      throw new SwarmError(
        'IGNORED_FILE',
        `Git ignores these files that you wrote, so they can't land:${list}\nIf the work needs one, move it to a path that is not ignored, or narrow the rule in .gitignore (a file in an ignored folder needs \`!FOLDER/\`). ${scratch}`,
      )
    }
    return async () => {
      // Those that were left out stay on record, since a later task may have a `verify`.
      for (const file of own)
        if (hidden.has(file.path)) file.told = 'left'
        else files.delete(keyOf(file))
      if (own.length > 0) log().replace([...files.values()])
      if (!list) return
      const text = `Git ignores these files that ${name} wrote, so they did not land. They stay in its worktree:${list}`
      swarm.emit({ type: 'notice', level: 'warning', member: name, text })
      if (name !== LEAD) await Promise.allSettled([swarm.send({ to: LEAD, text, delivery: 'silent' })])
    }
  }
  return { list: (name) => find(name, filesOf(name).filter(isPending)).then(linesOf), refuse }
}

const isPending = ({ told }: Written): boolean => told !== 'left'
const byPath = (a: Found, b: Found): number => (a.path < b.path ? -1 : 1)

/** The same lines, for a team that need not be running. */
export const storedIgnored = (team: StoredTeam, name: string, folder: string, git: Run, fs: FileSystem) =>
  ignoredAmong(
    [...team.read(LOG, written)].filter(({ member }) => member === name).filter(isPending),
    folder,
    git,
    fs,
  ).then(linesOf)

function digestOf(fs: FileSystem, path: string): string | undefined {
  try {
    return fs.statSync(path).isFile() ? createHash('sha256').update(fs.readFileSync(path)).digest('hex') : undefined
  } catch {
    return undefined
  }
}

async function ignoredAmong(files: Written[], folder: string, git: Run, fs: FileSystem): Promise<Found[]> {
  const changed = files.filter(({ path, was }) => ![undefined, was].includes(digestOf(fs, join(folder, path))))
  const hidden: Found[] = []
  for (let start = 0; start < changed.length; start += PATHS_A_CALL) {
    const paths = changed.slice(start, start + PATHS_A_CALL).map(({ path }) => `:(literal)${path}`)
    const listed = await git('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...paths)
    hidden.push(...entriesOf(listed).map((path) => ({ path })))
  }
  hidden.sort(byPath)
  for (const file of hidden.slice(0, MAX_LISTED))
    file.rule = (await git('check-ignore', '-v', '--', `./${file.path}`).catch(() => '')).split('\t')[0]
  return hidden
}

function linesOf(files: Found[]): string[] {
  const lines = files.slice(0, MAX_LISTED).map(({ path, rule }) => (rule ? `${path}, by the rule ${rule}` : path))
  return files.length > MAX_LISTED ? [...lines, `and ${files.length - MAX_LISTED} more`] : lines
}
