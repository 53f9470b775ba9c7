import * as z from 'zod'
import { decide, explain, newRequest } from '../approvals/permissions.js'
import type { Inspection, PermissionRequest } from '../shapes/request.js'
import { LEAD, nameKey } from '../shapes/names.js'
import { suggest } from '../options.js'
import { SwarmError } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { toolsFor, type Tool } from '../plugin/tool.js'
import { readArguments } from '../runtime/arguments.js'
import { inspect } from '../runtime/call.js'
import { toolNamed } from '../runtime/tool-names.js'
import type { Host } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { buildSpec } from './build-spec.js'
import type { CheckOptions, CheckResult } from '../plugin/team.js'

/** What the policy says of a call. Nothing runs, nobody is asked, and nothing is written. */
export async function checkCall(
  host: Host,
  toolName: string,
  input: unknown,
  { as = LEAD, mode }: CheckOptions,
): Promise<CheckResult> {
  await host.applied
  const live = host.members.get(nameKey(as))
  const spec = live?.spec ?? (await declaredSpec(host, as))
  const tool = toolNamed(toolName, [...host.tools.values()], host.tools) ?? standIn(host, toolName)
  if (!tool)
    throw new SwarmError('UNKNOWN_TOOL', `There is no tool "${toolName}". ${suggest(toolName, [...host.tools.keys()])}`)
  const call = await inspect(host, spec, tool, 'check', readArguments(tool, input).input)
  if (toolsFor(new Map([[toolName, tool]]), spec).length === 0)
    return { behavior: 'deny', decidedBy: 'tools', reason: `${spec.name} does not have ${toolName}.` }
  return dryRun(
    host,
    newRequest(host, spec, mode ?? live?.record.mode ?? (spec.planModeRequired ? 'plan' : spec.mode), call),
  )
}

/** Until a tool that a plugin expects has been added, the name is all that a policy needs. */
function standIn(host: Host, name: string): Tool | undefined {
  if (host.phase !== 'new' || !host.expectedTools.some((matches) => matches(name))) return undefined
  return { name, description: '', input: z.record(z.string(), z.unknown()), run: () => '' }
}

/** Puts a past request to today's policy, in the mode and workspace that it had. */
export async function recheck(host: Host, past: PermissionRequest): Promise<CheckResult> {
  await host.applied
  const { kind, toolName, toolUseId, description, input, access, paths, workerName, workerId, cwd, roots } = past
  const spec = {
    ...(await leadSpec(host)),
    name: workerName,
    agentId: workerId,
    isLead: workerName === LEAD,
    cwd,
    roots,
  }
  const draft: Inspection = {
    kind,
    toolName,
    toolUseId,
    description,
    input,
    access,
    paths: past.commands.length > 0 ? [] : paths,
    commands: [],
  }
  return dryRun(host, newRequest(host, spec, past.mode, await callHook(host.hooks.onInspect, draft, spec)))
}

export async function dryRun(host: Host, draft: PermissionRequest): Promise<CheckResult> {
  const request = { ...draft, dryRun: true }
  const decision = await decide(host, request)
  if (decision.behavior !== 'ask') return decision
  const { reason, rules, similarRules } = await explain(host, request, decision)
  return { ...decision, reason, rules, ...(similarRules && { similarRules }) }
}

const leadSpecs = new WeakMap<Host, Promise<MemberSpec>>()

export function leadSpec(host: Host): Promise<MemberSpec> {
  const spec = leadSpecs.get(host) ?? declaredSpec(host, LEAD)
  leadSpecs.set(host, spec)
  return spec
}

async function declaredSpec(host: Host, name: string): Promise<MemberSpec> {
  const { members } = host.config
  const position = members.findIndex((member) => nameKey(member.name) === nameKey(name))
  const input = members[position]
  if (input) return buildSpec(host, input, position)
  throw new SwarmError(
    'UNKNOWN_MEMBER',
    `No member is named "${name}". The config has: ${members.map((member) => member.name).join(', ')}.`,
  )
}
