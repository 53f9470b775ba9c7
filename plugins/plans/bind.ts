import { resolve } from 'node:path'
import { isInside, resolvePath, type PermissionRequest, type System, type Verdict } from '../../core/index.js'
import { otherFolder } from '../../lib/command-folder.js'
import { compileGlob, escapeGlob } from '../../lib/glob/index.js'
import type { ApprovedPlan } from './approved.js'

/** Whether one of the globs covers a path. They grant, so they are read narrowly. */
function isDeclared({ fs, env: { HOME } }: System, globs: string[], cwd: string, path: string): boolean {
  const from = (folder: string): string => escapeGlob(resolvePath(fs, folder, '.'))
  const base = from(cwd)
  return globs.some((given) => {
    const glob = given.endsWith('/') ? `${given}**` : given
    const whole = HOME && glob.startsWith('~/') ? resolve(from(HOME), `.${glob.slice(1)}`) : resolve(base, glob)
    return compileGlob(whole, 'plain')(path)
  })
}

/** What a member's approved plan says of one of its calls. */
export function bind(
  system: System,
  plan: ApprovedPlan,
  { access, toolName, input, paths, cwd, roots, mode }: PermissionRequest,
): Verdict | undefined {
  const grant: Verdict | undefined =
    plan.grants && mode !== 'plan' && mode !== 'readOnly'
      ? { behavior: 'allow', rule: `plan approved by ${plan.by}` }
      : undefined
  if (toolName === 'Bash')
    return plan.commands.includes(String(input.command).trim()) && !otherFolder(system, cwd, input.cwd)
      ? grant
      : undefined
  if (access !== 'edit' || plan.paths.length === 0) return undefined

  const stray =
    paths.length === 0 ? 'What this call edits' : paths.find((path) => !isDeclared(system, plan.paths, cwd, path))
  if (stray) return { behavior: 'ask', rule: 'declared paths', reason: `${stray} is not in the approved plan.` }
  return paths.every((path) => roots.write.some((root) => isInside(root, path))) ? grant : undefined
}
