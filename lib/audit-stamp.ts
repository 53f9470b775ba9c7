import { createHash } from 'node:crypto'
import type { Swarm } from '../core/index.js'
import { readConfigFiles, withoutDotenv } from './config-changes.js'
import { pathOutside } from './path-outside.js'
import { placesOf } from './worktree-places.js'

const GIT_MS = 10_000

/** Has later audit entries carry the project's commit and the policy's digest. */
export async function stampAudit(swarm: Swarm): Promise<void> {
  const policy = policyDigest(swarm)
  swarm.auditLog.stamp({ policy, commit: await headOf(swarm) })
}

/** It holds no path, so that two checkouts agree, and nothing of a `.env`, whose values could be guessed from it. */
function policyDigest({ system, options, config }: Swarm): string {
  const files = readConfigFiles(system.fs, withoutDotenv(options.configFiles))
  const contents = files.flatMap(({ hash }) => hash ?? []).toSorted()
  const plugins = config.plugins.map(({ name }) => name)
  return createHash('sha256').update(JSON.stringify({ contents, plugins })).digest('hex')
}

/** Absent outside a repo, before its first commit, and without git. */
async function headOf({ system, name, paths }: Swarm): Promise<string | undefined> {
  if (!placesOf(system.fs, name, paths).repo) return undefined
  let head = ''
  await system
    .run({
      argv: ['git', 'rev-parse', '--verify', '--quiet', 'HEAD'],
      cwd: paths.root,
      env: { PATH: pathOutside(system, [paths.root]), HOME: system.env.HOME },
      signal: AbortSignal.timeout(GIT_MS),
      onOutput: (text, stream) => void (head += stream === 'stdout' ? text : ''),
    })
    .catch(() => {})
  return /^[\da-f]{40,64}$/.exec(head.trim())?.[0]
}
