import { randomUUID } from 'node:crypto'
import { join, relative } from 'node:path'
import { isInside, resolvePath, type FileSystem, type Swarm } from '../../core/index.js'
import type { LandedFolder } from '../../lib/services/landed.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { commitOf, gitIn, type Git } from './git.js'
import type { Landing } from './landing.js'
import { BATCH, entriesOf } from './staging.js'

/** By name. Links and folders are left out. */
function filesIn(fs: FileSystem, dir: string): Map<string, Buffer> {
  const entries = fs.existsSync(dir) ? fs.readdirSync(dir, { withFileTypes: true }) : []
  return new Map(entries.filter((each) => each.isFile()).map(({ name }) => [name, fs.readFileSync(join(dir, name))]))
}

const isSame = (a: Buffer | undefined, b: Buffer | undefined): boolean => (a && b ? a.equals(b) : a === b)
const differing = (a: Map<string, Buffer>, b: Map<string, Buffer>): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((name) => !isSame(a.get(name), b.get(name)))

export async function landedFolderAt(
  swarm: Swarm,
  { repo, branch }: Places,
  landing: Landing,
  dir: string,
): Promise<LandedFolder | undefined> {
  const { fs } = swarm.system
  if (!repo) return undefined
  const [top, real] = [resolvePath(fs, repo, '.'), resolvePath(fs, dir, '.')]
  if (!isInside(top, real)) return undefined
  const path = relative(top, real)
  const git = gitIn(swarm, repo, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })
  if (await git.attempt('check-ignore', '--no-index', '--', `./${path}/any.md`)) return undefined
  const copies = join(swarm.paths.team, 'landed')

  /** Checks the folder out apart, with an index of its own, so that git's filters and line ends apply. */
  async function withCopy<T>(commit: string, use: (copy: string, apart: Git) => Promise<T>): Promise<T> {
    const temp = join(copies, randomUUID())
    const copy = join(temp, 'files', path)
    fs.mkdirSync(copy, { recursive: true, mode: 0o700 })
    try {
      const apart = git.with({ GIT_INDEX_FILE: join(temp, 'index') })
      await apart('read-tree', commit)
      const names = entriesOf(await git('ls-tree', '-z', commit, '--', `./${path}/`))
        .filter((entry) => entry.startsWith('100'))
        .map((entry) => entry.slice(entry.indexOf('\t') + 1))
      for (let start = 0; start < names.length; start += BATCH)
        await apart('checkout-index', `--prefix=${temp}/files/`, '--', ...names.slice(start, start + BATCH))
      return await use(copy, apart)
    } finally {
      fs.rmSync(temp, { recursive: true, force: true })
    }
  }
  const filesAt = (commit: string): Promise<Map<string, Buffer>> => withCopy(commit, async (copy) => filesIn(fs, copy))

  return {
    async read() {
      const tip = await commitOf(git, `refs/heads/${branch(ALL)}`)
      const base = tip && (await git.attempt('merge-base', 'HEAD', tip))
      if (!base || !(await git('diff', '--name-only', base, tip, '--', `:(literal)${path}`))) return dir
      const [before, landed, files] = [await filesAt(base), await filesAt(tip), filesIn(fs, dir)]
      // A file that the user has changed as well stays theirs.
      for (const name of differing(before, landed).filter((each) => isSame(files.get(each), before.get(each)))) {
        const content = landed.get(name)
        if (content) files.set(name, content)
        else files.delete(name)
      }
      const copy = join(copies, encodeURIComponent(path))
      fs.mkdirSync(copy, { recursive: true, mode: 0o700 })
      // Oldest first, since a reader may sort by age.
      const timeOf = (name: string): number =>
        (isSame(before.get(name), landed.get(name)) &&
          fs.lstatSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs) ||
        Date.now()
      for (const name of differing(files, filesIn(fs, copy)).toSorted((a, b) => timeOf(a) - timeOf(b))) {
        const content = files.get(name)
        if (content) fs.writeFileSync(join(copy, name), content)
        else fs.rmSync(join(copy, name))
      }
      return copy
    },
    change: (member, subject, edit) =>
      landing.landTree(member, subject, (tip) =>
        withCopy(tip, async (copy, apart) => {
          const before = filesIn(fs, copy)
          await edit(copy)
          const after = filesIn(fs, copy)
          for (const name of differing(before, after)) {
            const file = `${path}/${name}`
            const blob = after.has(name) && (await apart('hash-object', '-w', `--path=${file}`, join(copy, name)))
            await apart(
              'update-index',
              ...(blob ? ['--add', '--cacheinfo', '100644', blob] : ['--force-remove', '--']),
              file,
            )
          }
          return apart('write-tree')
        }),
      ),
  }
}
