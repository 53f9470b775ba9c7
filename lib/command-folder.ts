import { resolvePath, type System } from '../core/index.js'

/** The real folder that a `Bash` call's `cwd` names, unless it is the member's own. Rules and the tool must agree on it. */
export function otherFolder({ fs, env: { HOME } }: System, own: string, cwd: unknown): string | undefined {
  if (typeof cwd !== 'string' || cwd === '') return undefined
  const folder = resolvePath(fs, own, HOME ? cwd.replace(/^~(?=\/|$)/, () => HOME) : cwd)
  return folder === resolvePath(fs, own, '.') ? undefined : folder
}
