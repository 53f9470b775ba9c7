import { callHook } from '../plugin/hooks.js'
import type { Inspection } from '../shapes/request.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { RuntimeHost } from './host.js'
import { resolvePath } from '../paths.js'

/** Says, for each of `reads`, whether the policy lets it through. `approved` are the reads that a person agreed to. */
export type JudgeReads = (reads: Inspection[], approved: Inspection[]) => Promise<boolean[]>

/** `ToolContext.readable` for one call. Each path is inspected here, where the file is, and judged in the host. */
export function createReadable(
  host: RuntimeHost,
  { member, judgeReads }: { member: MemberSpec; judgeReads: JudgeReads },
  callId: string,
  approvedPaths: string[],
): (paths: string[]) => Promise<string[]> {
  async function inspectRead(path: string): Promise<Inspection> {
    const resolved = resolvePath(host.system.fs, member.cwd, path)
    // It has the name and input of `Read`, so that a policy needs no second form for searches.
    return callHook(
      host.hooks.onInspect,
      {
        kind: 'permission',
        toolName: 'Read',
        toolUseId: callId,
        description: `Read ${path}`,
        input: { file_path: path },
        access: 'read',
        paths: [resolved],
        commands: [],
      },
      member,
    )
  }

  /** A `Read` that fails its inspection would not run, so its path is dropped. */
  async function inspectAll(paths: string[]): Promise<Map<string, Inspection>> {
    const reads = new Map<string, Inspection>()
    for (const path of paths) {
      const read = await inspectRead(path).catch(() => undefined)
      if (read) reads.set(path, read)
    }
    return reads
  }

  return async (paths) => {
    if (paths.length === 0) return []
    const [reads, approved] = [await inspectAll(paths), await inspectAll(approvedPaths)]
    const verdicts = await judgeReads([...reads.values()], [...approved.values()])
    return [...reads.keys()].filter((_, index) => verdicts[index])
  }
}
