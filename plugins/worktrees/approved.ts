import { relative } from 'node:path'
import * as z from 'zod'
import { isInside, type Swarm } from '../../core/index.js'
import { digestOfText, rewrite, rewriteOf, type Rewrite } from '../../lib/services/edits.js'
import { applied } from './applied.js'
import type { Git } from './git.js'
import { filesChanged, type Entry, type FileChange } from './tree-diff.js'

const NAME = 'worktrees'
const PLAIN_FILE = '100644'

const approval = z.object({
  member: z.string(),
  /** An edit tool's call that was allowed. */
  edit: rewrite.extend({ path: z.string() }).optional(),
  /** A person approved landing `head` on `tip`. */
  landing: z.object({ tip: z.string(), head: z.string() }).optional(),
})
type Approval = z.infer<typeof approval>

/** What has been approved of each member's unlanded work, by content. */
export interface Approved {
  addLanding(member: string, tip: string, head: string): void
  /** The paths that differ between two commits in a way that no approval accounts for. */
  others(member: string, git: Git, tip: string, head: string): Promise<string[]>
  clear(member: string): void
}

export function watchApproved(swarm: Swarm, isGated: (member: string) => boolean): Approved {
  const log = () => swarm.store('worktrees-approved', approval)
  let approvals: Approval[] = []
  /** A decision comes without the facts of its request. */
  const proposed = new Map<string, Rewrite>()

  function add(each: Approval): void {
    log().append(each)
    approvals.push(each)
  }

  swarm.hooks.onStart.tap(NAME, () => void (approvals = [...log().read()]))
  swarm.hooks.onPermissionRequest.tap(NAME, (request) => {
    const change = !request.dryRun && rewriteOf(request)
    if (change) proposed.set(`${request.workerName}/${request.toolUseId}`, change)
  })
  swarm.hooks.onEvent.tap(NAME, (event) => {
    if (event.type !== 'decision') return
    const { toolUseId, paths, behavior, workerName: member } = event.entry
    const [change, [path]] = [proposed.get(`${member}/${toolUseId}`), paths]
    proposed.delete(`${member}/${toolUseId}`)
    if (!change || !path || behavior !== 'allow') return
    const { spec } = swarm.members.get(member)
    if (spec.worktreePath && isInside(spec.worktreePath, path) && isGated(member))
      add({ member, edit: { ...change, path: relative(spec.worktreePath, path) } })
  })

  return {
    addLanding: (member, tip, head) => add({ member, landing: { tip, head } }),
    async others(member, git, tip, head) {
      const own = approvals.filter((each) => each.member === member)
      const seen = await stillApproved(git, own.findLast(({ landing }) => landing)?.landing, tip)
      const edits = new Map<string, Rewrite[]>()
      for (const { edit } of own) if (edit) edits.set(edit.path, [...(edits.get(edit.path) ?? []), edit])
      const others: string[] = []
      for (const { path, before, after } of await filesChanged(git, tip, head)) {
        const starts = seen.has(path) ? [seen.get(path)?.after, before] : [before]
        if (!(await isExplained(git, starts, after, edits.get(path) ?? []))) others.push(path)
      }
      return others
    },
    clear(member) {
      if (!approvals.some((each) => each.member === member)) return
      approvals = approvals.filter((each) => each.member !== member)
      log().replace(approvals)
    },
  }
}

/** An approved landing's changes, as they come out on today's `tip`. Others may have landed while the person read it. */
async function stillApproved(git: Git, landing: Approval['landing'], tip: string): Promise<Map<string, FileChange>> {
  // Git may have pruned the commits of an old approval.
  const tree = landing && (await applied(git, landing.tip, landing.head, tip).catch(() => undefined))
  if (!tree) return new Map()
  const paths = new Set((await filesChanged(git, landing.tip, landing.head)).map(({ path }) => path))
  const changes = (await filesChanged(git, tip, tree)).filter(({ path }) => paths.has(path))
  return new Map(changes.map((change) => [change.path, change]))
}

/** Whether `after` is one of `starts`, or what the edits alone make of one. */
async function isExplained(
  git: Git,
  starts: (Entry | undefined)[],
  after: Entry | undefined,
  edits: Rewrite[],
): Promise<boolean> {
  if (starts.some((start) => start?.id === after?.id && start?.mode === after?.mode)) return true
  if (edits.length === 0 || !after?.mode.startsWith('100')) return false
  const digest = async ({ id }: Entry): Promise<string> => {
    const { stdout, exitCode } = await git.run('cat-file', 'blob', id)
    return exitCode === 0 ? digestOfText(stdout) : id
  }
  const sameMode = starts.filter((start) => (start?.mode ?? PLAIN_FILE) === after.mode)
  const known = new Set(await Promise.all(sameMode.map(async (start) => start && digest(start))))
  const made = new Set<string>()
  for (const { from, to } of edits) if (known.has(from) || (from && made.has(from))) made.add(to)
  return made.has(await digest(after))
}
