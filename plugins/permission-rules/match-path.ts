import { isAbsolute, resolve } from 'node:path'
import picomatch from 'picomatch'
import { isInside, resolvePath, type MemberSpec, type Swarm } from '../../core/index.js'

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
      const whole = (isAbsolute(glob) ? throughLinks(glob) : fromRoot(glob)).replace(/(.)\/+$/, '$1')
      matches = picomatch([whole, `${whole}/**`], {
        dot: true,
        nocase: restricts,
        nonegate: true,
        flags: restricts ? 'is' : 's',
      })
      cache?.set(glob, matches)
    }
    return path !== '' && matches(path)
  }

  /** Paths are compared resolved, so the folders that a glob starts with must be too. */
  function throughLinks(glob: string): string {
    const [base = ''] = /^[^*?[{(\\]*(\/|$)/.exec(glob) ?? []
    return resolve(escapeGlob(resolvePath(fs, '/', base)), glob.slice(base.length))
  }

  return (glob, path, roots, restricts) => {
    // On another machine the home folder and the project lie elsewhere, so a restriction matches under any folder.
    const isElsewhere = restricts && !roots.read.includes(paths.root) && !isAbsolute(glob)
    if (isElsewhere && !roots.write.some((folder) => isInside(folder, path)))
      return test(`**/${fromRoot(glob).replace(/^(~\/|(\.\.\/)+)/, '')}`, path.slice(1), true)
    if (glob.startsWith('~/')) return test(`${env.HOME}${glob.slice(1)}`, path, restricts)
    if (glob.startsWith('../')) return test(resolve(paths.root, glob), path, restricts)
    if (isAbsolute(glob)) return test(glob, path, restricts)
    const root = roots.write.find((folder) => isInside(folder, path)) ?? (isInside(paths.root, path) && paths.root)
    if (root) return test(glob, path.slice(root.length + 1), restricts)
    // Other members' worktrees are copies of the project, at some depth under the home folder.
    const isCopy = isInside(paths.home, path)
    if (!restricts || !(isCopy || fromRoot(glob).startsWith('**/'))) return false
    return test(`**/${fromRoot(glob)}`, path.slice(isCopy ? paths.home.length + 1 : 1), true)
  }
}

/** A glob with no slash but at its end matches at any depth. */
const fromRoot = (glob: string): string =>
  /^\.\/?$/.test(glob) ? '**' : glob.slice(0, -1).includes('/') ? glob.replace(/^\.\//, '') : `**/${glob}`

export const escapeGlob = (path: string): string => path.replace(/[*?[\]{}()!+@|\\"^$]/g, '\\$&')
