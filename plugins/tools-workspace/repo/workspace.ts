import { join, relative } from 'node:path'
import { isInside, resolvePath, type FileSystem, type MemberRuntime, type Swarm } from '../../../core/index.js'
import { placesOf } from '../../../lib/worktree-places.js'

// More than any limit on what is shown, at up to four bytes a character.
const MAX_BYTES = 132_000

export interface TextFile {
  /** As it was asked for. */
  path: string
  /** With links resolved. */
  real: string
  /** Its start, with plain line ends. */
  text: string
}

/** The repo as one member may see it. */
export interface Workspace {
  fs: FileSystem
  cwd: string
  /** The project's folder in the user's checkout. */
  root: string
  /** The project's folder where the member works: `root`, or its place in a worktree. */
  own: string
  /** Every folder that the member may read in. */
  tops: string[]
  /** Nothing, unless it is a text file in the workspace that the policy lets the member read unasked. */
  read(path: string): Promise<TextFile | undefined>
  /** Why files that exist were left out, for the user. */
  warnings: string[]
}

/** Runs beside the member, where its files are. */
export function openWorkspace(swarm: Swarm, member: MemberRuntime): Workspace {
  const { fs } = swarm.system
  const { cwd, roots, worktreePath } = member.spec
  const real = (path: string): string => resolvePath(fs, cwd, path)
  const root = real(swarm.paths.root)
  const repo = worktreePath && placesOf(fs, swarm.name, swarm.paths).repo
  const tops = [...roots.read, ...roots.write].map(real)
  const warnings: string[] = []
  const leaveOut = (path: string, why: string): undefined =>
    void warnings.push(`${path} is left out of the instructions: ${why}.`)

  async function read(path: string): Promise<TextFile | undefined> {
    if (!fs.existsSync(path) || !fs.statSync(path).isFile()) return undefined
    const target = real(path)
    if (!tops.some((top) => isInside(top, target))) return leaveOut(path, 'it leads outside the workspace')
    if ((await member.readable([path])).length === 0)
      return leaveOut(path, 'the policy denies a Read of it, or would ask')
    const text = swarm.secrets.mask(decode(readStart(fs, target)))
    if (text.includes('\0')) return leaveOut(path, 'it is not text')
    return { path, real: target, text: text.replace(/\r\n?/g, '\n').trim() }
  }

  return {
    fs,
    cwd: real(cwd),
    root,
    own: repo ? real(join(worktreePath, relative(repo, swarm.paths.root))) : root,
    tops,
    warnings,
    read: (path) => read(path).catch((error: Error) => leaveOut(path, error.message)),
  }
}

/** A folder, and then its twin in the user's checkout, which also has the files that git ignores. */
export const withTwin = ({ own, root }: Workspace, folder: string): string[] =>
  own !== root && isInside(own, folder) ? [folder, join(root, relative(own, folder))] : [folder]

/** A path as the member can give it to `Read`. */
export const shown = ({ cwd }: Workspace, path: string): string =>
  isInside(cwd, path) ? relative(cwd, path) || '.' : path

/** The folders below `top`, down to `path`. */
export function foldersDown(top: string, path: string): string[] {
  const names = isInside(top, path) ? relative(top, path).split('/').filter(Boolean) : []
  return names.map((_, index) => join(top, ...names.slice(0, index + 1)))
}

function readStart(fs: FileSystem, path: string): Buffer {
  const file = fs.openSync(path, 'r')
  try {
    const bytes = Buffer.alloc(Math.min(fs.fstatSync(file).size, MAX_BYTES))
    return bytes.subarray(0, bytes.length && fs.readSync(file, bytes, 0, bytes.length, 0))
  } finally {
    fs.closeSync(file)
  }
}

// Windows PowerShell's `>` writes UTF-16.
const decode = (bytes: Buffer): string =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes)
