import * as z from 'zod'
import type { MemberRuntime, Swarm } from '../../core/index.js'
import { gitIn, type Git } from './git.js'
import { isMade, makeWorktree, unlockWorktree } from './making.js'
import { nestedWork } from './nested.js'
import { placesOf } from '../../lib/worktree-places.js'
import { recordSince } from './setup.js'
import { transferIn } from './transfer.js'

// The node's side. A remote member's worktree is a replica of one that the host keeps, where all merging happens.

/** In each worktree, the last commit that the host sent. */
export const BASE = 'refs/worktree/swarm-base'
const SET_UP = 'refs/worktree/swarm-set-up'
const RECENT_COMMITS = '50'

const id = z.string().regex(/^[\da-f]{40,64}$/)
const packed = z.object({ commit: id, bundle: z.string() })
/** `files` is absent if they are as the host last knew them. `nested` describes the work that they can't hold. */
export const changes = z.object({
  isCurrent: z.boolean(),
  has: z.array(id),
  nested: z.array(z.string()).optional(),
  files: packed.extend({ tree: id }).optional(),
})
export const checkedOut = z.object({ isSetUp: z.boolean() })

export function serveReplica(swarm: Swarm, { spec: { name, node, worktreePath, cwd }, serve }: MemberRuntime): void {
  if (!node || !worktreePath) return
  const { fs } = swarm.system
  const clone = transferIn(swarm, placesOf(fs, swarm.name, swarm.paths).repo ?? swarm.paths.root, name)
  const own = transferIn(swarm, worktreePath, name)
  const gitAt = (folder: string): Git => gitIn(swarm, folder, name)
  const exists = (): boolean => isMade(fs, worktreePath)
  const refOf = async (ref: string): Promise<string | undefined> =>
    exists() ? own.git.attempt('rev-parse', '-q', '--verify', ref) : undefined

  serve('worktrees/changes', async (params): Promise<z.infer<typeof changes>> => {
    const { base, tree: known } = z.object({ base: id.optional(), tree: id.optional() }).parse(params)
    await unlockWorktree(swarm, worktreePath)
    const ours = await refOf(BASE)
    if (!base || base !== ours) {
      const recent = await clone.git('rev-list', '-n', RECENT_COMMITS, 'HEAD')
      return { isCurrent: false, has: recent.split('\n').concat(ours ?? []) }
    }
    const tree = await own.tree()
    return {
      isCurrent: true,
      has: [base],
      nested: await nestedWork(worktreePath, { fs, gitAt, base: 'HEAD', isReplica: true }),
      files: tree === known ? undefined : { tree, ...(await own.pack(tree, base, [base])) },
    }
  })

  serve('worktrees/checkout', async (params): Promise<z.infer<typeof checkedOut>> => {
    const { commit, bundle, tree: known } = packed.extend({ tree: id.optional() }).parse(params)
    await clone.unpack(bundle)
    const hadFiles = fs.existsSync(worktreePath)
    await makeWorktree(swarm, clone.git, worktreePath, async () => ['--detach', commit])
    if (hadFiles) {
      // Changes that the host never got, as when this node was cut off, are kept under a ref.
      const tree = await own.tree()
      if (tree !== known && tree !== (await refOf(`${BASE}^{tree}`)))
        await own.git(
          'update-ref',
          `refs/swarm/saved/${tree.slice(0, 12)}`,
          await own.git('commit-tree', tree, '-p', 'HEAD', '-m', 'Unsent work'),
        )
    }
    await own.setFiles(commit)
    await own.git('reset', '-q', `${commit}^`)
    await own.git('update-ref', BASE, commit)
    fs.mkdirSync(cwd, { recursive: true })
    return { isSetUp: (await refOf(SET_UP)) !== undefined }
  })

  serve('worktrees/set-up', async () => {
    await recordSince(own, BASE)
    return own.git('update-ref', SET_UP, 'HEAD')
  })
}
