import { isAbsolute, resolve } from 'node:path'
import { isInside, resolvePath, type MemberSpec, type Swarm } from '../../core/index.js'
import { compileGlob, escapeGlob, mayBeInside, splitGlob } from '../../lib/glob/index.js'

export type Roots = MemberSpec['roots']

/** `restricts` is set for a deny or ask rule, which reaches further than an allow rule. */
export type PathMatcher = (glob: string, path: string, roots: Roots, restricts: boolean) => boolean

export function createPathMatcher({ paths, system: { fs, env } }: Swarm): PathMatcher {
  const compiled = [new Map<string, (path: string) => boolean>(), new Map<string, (path: string) => boolean>()]

  /** A glob that names a folder covers what is in it. Some filesystems ignore case, so a restriction does too. */
  function test(glob: string, path: string, restricts: boolean): boolean {
    const cache = compiled[Number(restricts)]
    let matches = cache?.get(glob)
    if (!matches) {
      const forms = isAbsolute(glob) ? [throughLinks(glob), ...(restricts ? [glob] : [])] : [fromRoot(glob)]
      const tests = [...new Set(forms.map((form) => form.replace(/\/+$/, '')))]
        .flatMap((form) => [form, `${form}/**`])
        .map((form) => compileGlob(form, restricts ? 'wide' : 'narrow'))
      matches = (each) => tests.some((one) => one(each))
      cache?.set(glob, matches)
    }
    return path !== '' && matches(path)
  }

  /** Paths are compared resolved, so the folders that a glob starts with must be too. */
  function throughLinks(glob: string): string {
    const { base, rest } = splitGlob(fs, `${glob}/`)
    return resolve(escapeGlob(resolvePath(fs, '/', base)), rest)
  }

  return (glob, path, roots, restricts) => {
    const holds = (folder: string): boolean => (restricts ? mayBeInside : isInside)(folder, path)
    const below = (folder: string): string =>
      path.split('/').slice(folder.replace(/\/$/, '').split('/').length).join('/')
    // On another machine the home folder and the project lie elsewhere, so a restriction matches under any folder.
    const isElsewhere = restricts && !roots.read.includes(paths.root) && !isAbsolute(glob)
    if (isElsewhere && !roots.write.some((folder) => isInside(folder, path)))
      return test(`**/${fromRoot(glob).replace(/^(~\/|(\.\.\/)+)/, '')}`, path.slice(1), true)
    if (/^~(\/|$)/.test(glob))
      return Boolean(env.HOME) && test(escapeGlob(env.HOME ?? '') + glob.slice(1), path, restricts)
    if (glob.startsWith('../')) return test(resolve(escapeGlob(paths.root), glob), path, restricts)
    if (isAbsolute(glob)) return test(glob, path, restricts)
    const root = [...roots.write, paths.root].find(holds)
    if (root && test(glob, below(root), restricts)) return true
    if (root && isInside(root, path)) return false
    // Other members' worktrees are copies of the project, at some depth under the home folder.
    const isCopy = holds(paths.home)
    if (!restricts || !(isCopy || fromRoot(glob).startsWith('**/'))) return false
    return test(`**/${fromRoot(glob)}`, below(isCopy ? paths.home : '/'), true)
  }
}

/** A glob with no slash but at its end matches at any depth. */
const fromRoot = (glob: string): string =>
  /^\.\/?$/.test(glob) ? '**' : glob.slice(0, -1).includes('/') ? glob.replace(/^\.\//, '') : `**/${glob}`
