import { isAbsolute, posix, relative } from 'node:path'
import { isInside, resolvePath, type FileSystem, type PermissionRequest, type Verdict } from '../../core/index.js'
import type { ApprovedPlan } from './approved.js'

type Matcher = (cwd: string, path: string) => boolean
const matchers = new WeakMap<ApprovedPlan, Promise<Matcher>>()

async function compile(globs: string[]): Promise<Matcher> {
  const { default: picomatch } = await import('picomatch')
  const tests = globs.map((glob) => {
    // picomatch would read these as a regular expression's, but they are common in folder names.
    const pattern = posix.normalize(glob.endsWith('/') ? `${glob}**` : glob).replace(/[()|+]/g, '[$&]')
    const matches = picomatch(pattern, { dot: true, nonegate: true, noextglob: true })
    return (near: string, path: string): boolean => near === glob || matches(isAbsolute(glob) ? path : near)
  })
  return (cwd, path) => {
    const near = relative(cwd, path)
    return tests.some((test) => test(near, path))
  }
}

/** What a member's approved plan says of one of its calls. */
export async function bind(
  fs: FileSystem,
  plan: ApprovedPlan,
  { access, toolName, input, paths, cwd, roots, mode }: PermissionRequest,
): Promise<Verdict | undefined> {
  const grant: Verdict | undefined =
    plan.grants && mode !== 'plan' && mode !== 'readOnly'
      ? { behavior: 'allow', rule: `plan approved by ${plan.by}` }
      : undefined
  if (toolName === 'Bash') return plan.commands.includes(String(input.command).trim()) ? grant : undefined
  if (access !== 'edit' || plan.paths.length === 0) return undefined

  const compiled = matchers.get(plan) ?? compile(plan.paths)
  matchers.set(plan, compiled)
  const isDeclared = await compiled
  const base = resolvePath(fs, cwd, '.')
  const stray = paths.length === 0 ? 'What this call edits' : paths.find((path) => !isDeclared(base, path))
  if (stray) return { behavior: 'ask', rule: 'declared paths', reason: `${stray} is not in the approved plan.` }
  return paths.every((path) => roots.write.some((root) => isInside(root, path))) ? grant : undefined
}
