import { relative } from 'node:path'
import { isInside, type PermissionRequest, type Question, type Swarm } from '../../core/index.js'
import { escapeGlob } from '../../lib/glob/index.js'
import { findSecrets } from '../../lib/secrets/index.js'
import { hostOf, parseRule, type Rule } from './rule.js'
import { ruleNameOf, similarRules } from './similar.js'

/** What "always" and "similar" would add, given the rules that allow already. No rule may hold a credential. */
export async function offeredRules(
  { secrets }: Swarm,
  allowed: Rule[],
  request: PermissionRequest,
): Promise<Pick<Question, 'rules' | 'similarRules'>> {
  const [rules, similar] = [narrowestRules(request), similarRules(allowed, request)]
  const isClean = async (lines: string[]): Promise<boolean> => {
    const text = lines.join('\n')
    return text.length <= 10_000 && secrets.redact(text) === text && (await findSecrets(text)).length === 0
  }
  return {
    rules: (await isClean([...rules, request.description])) ? rules : [],
    ...(similar.length > 0 && (await isClean(similar)) && { similarRules: similar }),
  }
}

/** The narrowest rules that cover a call. None, if they would cover more than it shows. */
function narrowestRules(request: PermissionRequest): string[] {
  const rules = draftRules(request)
  try {
    return rules.map((rule) => parseRule(rule)).every((rule) => rule.kind !== 'command' || !rule.isPrefix) ? rules : []
  } catch {
    return []
  }
}

function draftRules(request: PermissionRequest): string[] {
  const { toolName, access, input, paths, roots } = request
  if (toolName === 'Bash')
    return input.cwd === undefined ? [`${ruleNameOf(request)}(${String(input.command).trim()})`] : []
  if (toolName === 'WebFetch') return [`WebFetch(domain:${hostOf(String(input.url))})`]
  if (toolName === 'Network') return [`Network(domain:${String(input.host)})`]
  if (access === 'other') return [toolName]
  return paths.map((path) => {
    const root = roots.write.find((folder) => isInside(folder, path))
    return `${access === 'edit' ? 'Edit' : 'Read'}(${root ? `./${escapeGlob(relative(root, path))}` : escapeGlob(path)})`
  })
}
