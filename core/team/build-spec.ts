import { resolve } from 'node:path'
import { LEAD } from '../shapes/names.js'
import type { MemberInput } from '../plugin/config.js'
import { COLORS } from '../plugin/config.js'
import { SwarmError } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { expandHome } from '../paths.js'
import { outputDir } from '../store/layout.js'
import type { Host } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'

/** Fills in the team's defaults, and passes the result through `onSpawn`. Changes nothing. */
export async function buildSpec(host: Host, input: MemberInput, position: number): Promise<MemberSpec> {
  const { config, paths } = host
  const isLead = input.name === LEAD
  const isDeclared = config.members.includes(input)
  // A teammate spawned while the team runs may fall back on the lead's model. A declared one must have its own.
  const donor = input.model || input.agent ? undefined : config.model || isDeclared ? config : config.members[0]
  const source = (input.model === config.model ? config : undefined) ?? donor
  const draft: MemberSpec = {
    name: input.name,
    agentId: `${input.name}@${host.name}`,
    isLead,
    role: input.role,
    prompt: input.prompt,
    tools: input.tools,
    agent: input.agent ?? 'model',
    model: input.model ?? donor?.model,
    providerOptions: input.providerOptions ?? source?.providerOptions,
    maxOutputTokens: input.maxOutputTokens ?? source?.maxOutputTokens,
    contextWindow: input.contextWindow ?? source?.contextWindow,
    price: input.price ?? source?.price,
    backend: isLead ? 'in-process' : (input.backend ?? config.backend),
    mode: input.mode ?? config.mode,
    planModeRequired: input.planModeRequired ?? false,
    cwd: resolve(paths.root, expandHome(host.system.env, input.cwd ?? '.')),
    roots: { read: [paths.root, outputDir(paths, input.name)], write: [paths.root] },
    worktree: input.worktree ?? config.worktree,
    color: input.color ?? COLORS[position % COLORS.length] ?? 'cyan',
    approvals: 'ask',
    data: {},
  }
  if (!host.system.fs.statSync(draft.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SwarmError('CONFIG', `Its cwd, ${draft.cwd}, is not a folder.`)
  }
  const spec = await callHook(host.hooks.onSpawn, draft)
  if (spec.name !== draft.name || spec.agentId !== draft.agentId || spec.isLead !== isLead) {
    throw new SwarmError('PLUGIN', 'An onSpawn tap may not change `name`, `agentId` or `isLead`.')
  }
  return spec.backend === 'auto' ? { ...spec, backend: detectBackend(host) } : spec
}

const detectBackend = (host: Host): string =>
  [...host.backends.values()].find((backend) => backend.isCurrent?.())?.name ?? 'in-process'
