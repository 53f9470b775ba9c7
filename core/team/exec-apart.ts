import { randomUUID } from 'node:crypto'
import { newRequest } from '../approvals/permissions.js'
import { runCleanUps, type CleanUp } from '../clean-ups.js'
import { messageOf } from '../errors.js'
import { createExec } from '../runtime/exec.js'
import { newController } from '../runtime/serve.js'
import type { ExecRequest, ExecResult } from '../shapes/exec.js'
import { inspection } from '../shapes/request.js'
import type { MemberSpec } from '../shapes/spec.js'
import { ignore } from '../waiting.js'
import { dryRun, leadSpec } from './dry-run.js'
import type { Host } from './host.js'

const NAME = 'all'

/** Runs a program as a member would whose only workspace is `folder`. It bears a name that no member can have. */
export async function execApart(host: Host, folder: string, request: ExecRequest): Promise<ExecResult> {
  await host.applied
  const lead = await leadSpec(host)
  const spec: MemberSpec = {
    ...lead,
    name: NAME,
    agentId: `${NAME}@${host.name}`,
    isLead: false,
    mode: 'default',
    cwd: folder,
    worktreePath: folder,
    roots: { read: [...lead.roots.read, folder], write: [folder] },
  }
  const life = newController()
  const cleanUps: CleanUp[] = []
  const exec = createExec(host, {
    spec,
    signal: life.signal,
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
    serve: ignore,
    mode: async () => spec.mode,
    readable: async () => [],
    async requestPermission(given) {
      const defaults = { kind: 'permission', toolUseId: randomUUID(), access: 'other', paths: [], commands: [] }
      const decision = await dryRun(
        host,
        newRequest(host, spec, spec.mode, inspection.parse({ ...defaults, ...given })),
      )
      return decision.behavior === 'ask' ? { ...decision, behavior: 'deny' } : decision
    },
  })
  try {
    return await exec({ byHost: true, ...request })
  } finally {
    life.abort()
    await runCleanUps(cleanUps, (error) => host.emit({ type: 'notice', level: 'warning', text: messageOf(error) }))
  }
}
