import { resolve } from 'node:path'
import {
  messageOf,
  resolvePath,
  SwarmError,
  type MemberInput,
  type MemberSpec,
  type Plugin,
  type Swarm,
} from '../../core/index.js'
import { parseRole, type Role } from '../../lib/front-matter/role.js'

const NAME = 'role-file'
/** These only describe the role. */
const LABELS = ['name', 'description', 'color']

/** Carries out members' `roleFile`. */
export const roleFiles = (): Plugin => ({
  name: NAME,
  apply(swarm) {
    const members = swarm.config.members.filter(({ roleFile }) => roleFile)
    if (members.length === 0) return undefined
    const loading = Promise.all(members.map(async (member) => ({ member, role: await load(swarm, member) })))

    // First, so that a policy's taps judge the member as it will run.
    swarm.hooks.onSpawn.tap({ name: NAME, order: 'pre' }, async (spec) => {
      const found = (await loading).find(({ member }) => member.name === spec.name)
      return found && withRole(swarm, spec, found.member, found.role)
    })
    // After the MCP servers have added their tools.
    swarm.hooks.onStart.tap({ name: NAME, order: 'post' }, async () => {
      for (const { member, role } of await loading) {
        const unused = unusedParts(swarm, member, role)
        const text = `${member.name} runs without these parts of ${member.roleFile}: ${unused.join('; ')}.`
        if (unused.length > 0) swarm.emit({ type: 'notice', level: 'warning', text })
      }
    })
    return loading.then(() => {})
  },
})

async function load({ system: { fs }, paths, options }: Swarm, { name, roleFile = '' }: MemberInput): Promise<Role> {
  const path = resolve(paths.root, roleFile)
  try {
    const { configFiles } = options
    // The list's first entry is taken for the config, so an empty list stays empty.
    for (const file of [path, resolvePath(fs, '/', path)])
      if (configFiles.length > 0 && !configFiles.includes(file)) configFiles.push(file)
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error('There is no such file.')
    return await parseRole(fs.readFileSync(path))
  } catch (cause) {
    throw new SwarmError('CONFIG', `The roleFile of ${name}, ${path}, can't be used. ${messageOf(cause)}`, { cause })
  }
}

function withRole(swarm: Swarm, spec: MemberSpec, member: MemberInput, role: Role): MemberSpec {
  const listed = role.tools?.includes('Bash') ? [...new Set([...role.tools, 'BashOutput'])] : role.tools
  const all = role.disallowedTools.length > 0 ? swarm.tools.list().map(({ name }) => name) : undefined
  return {
    ...spec,
    role: [role.text, spec.role].filter(Boolean).join('\n\n'),
    tools: (spec.tools ?? listed ?? all)?.filter((tool) => !role.disallowedTools.some((entry) => covers(entry, tool))),
    planModeRequired: member.planModeRequired ?? (spec.planModeRequired || role.others.permissionMode === 'plan'),
  }
}

/** `Bash(rm:*)` takes away all of Bash, and `mcp__db` or `mcp__db__*` all of that server. */
function covers(entry: string, tool: string): boolean {
  const name = entry.replace(/\(.*/s, '')
  return name.endsWith('*') ? tool.startsWith(name.slice(0, -1)) : tool === name || tool.startsWith(`${name}__`)
}

function unusedParts(swarm: Swarm, member: MemberInput, { tools = [], disallowedTools, others }: Role): string[] {
  const known = swarm.tools.list()
  const missing = member.tools ? [] : tools.filter((tool) => !known.some(({ name }) => name === tool))
  const kept = known.filter(({ name, access }) => access === 'none' && disallowedTools.includes(name))
  const isSettled = (key: string): boolean =>
    LABELS.includes(key) ||
    (key === 'model' && (others.model === 'inherit' || Boolean(member.model ?? member.agent))) ||
    (key === 'permissionMode' && (others.permissionMode === 'plan' || Boolean(member.mode)))
  return [
    ...(missing.length > 0 ? [`the tools ${missing.join(', ')}, since no tool has such a name`] : []),
    ...kept.map(({ name }) => `the ban on ${name}, which takes a deny rule`),
    ...Object.entries(others)
      .filter(([key]) => !isSettled(key))
      .map(([key, value]) => (typeof value === 'string' ? `\`${key}: ${value.slice(0, 40)}\`` : `\`${key}\``)),
  ]
}
