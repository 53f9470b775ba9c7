import { relative } from 'node:path'
import { isInside, type PermissionRequest, type Question, type Swarm } from '../../core/index.js'
import { escapeGlob } from '../../lib/glob/index.js'
import { findSecrets } from '../../lib/secrets/index.js'
import { lineOf } from './inspect.js'
import { uncovered } from './match.js'
import { hostOf, parseRule, parseRules, type Rule } from './rule.js'
import { movesWell } from './shell/kinds.js'
import { ruleNameOf, rulesInForce, similarRules } from './similar.js'

/** What "always" and "similar" would add, given the rules that allow already. No rule may hold a credential. */
export async function offeredRules(
  { secrets }: Swarm,
  allowed: Rule[],
  request: PermissionRequest,
): Promise<Pick<Question, 'rules' | 'similarRules'>> {
  const [rules, similar] = [narrowestRules(allowed, request), similarRules(allowed, request)]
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
function narrowestRules(allowed: Rule[], request: PermissionRequest): string[] {
  const command = coreOf(allowed, request)
  // A rule for a whole line holds only in the member's own folder.
  if (!command && lineOf(request)?.folder) return []
  const rules = draftRules(command ? { ...request, input: { ...request.input, command } } : request)
  try {
    // They are also shown as rules to put in the config, so they must load there.
    parseRules('always', { allow: rules })
    return rules.map((rule) => parseRule(rule)).every((rule) => rule.kind !== 'command' || !rule.isPrefix) ? rules : []
  } catch {
    return []
  }
}

/** The `make lint` of `cd web && make lint 2>&1 | tail`, if nothing else needs a rule and nothing feeds it input. */
function coreOf(allowed: Rule[], request: PermissionRequest): string | undefined {
  const [part, another] = uncovered(rulesInForce(allowed, request), request)
  if (!part || another || !(part.literal || movesWell(part))) return undefined
  const line = String(request.input.command).trim()
  const rest = line.replace(/^cd [\w./@-]+ *&& */, '')
  const core = part.text.replace(/ +2>&1$/, '')
  const isAlone = rest.startsWith(part.text) && /^ *($|\|[^|])/.test(rest.slice(part.text.length))
  return isAlone && !/[<>$`*]/.test(core) && ((rest === line && !lineOf(request)?.folder) || movesWell(part))
    ? core
    : undefined
}

function draftRules(request: PermissionRequest): string[] {
  const { toolName, access, input, paths, roots } = request
  if (toolName === 'Bash') return [`${ruleNameOf(request)}(${String(input.command).trim()})`]
  if (toolName === 'WebFetch') return [`WebFetch(domain:${hostOf(String(input.url))})`]
  if (toolName === 'Network') return [`Network(domain:${String(input.host)})`]
  if (access === 'other') return [toolName]
  return paths.map((path) => {
    const root = roots.write.find((folder) => isInside(folder, path))
    return `${access === 'edit' ? 'Edit' : 'Read'}(${root ? `./${escapeGlob(relative(root, path))}` : escapeGlob(path)})`
  })
}
