import { basename, relative } from 'node:path'
import { isInside, type FileSystem, type MemberSpec } from '../../core/index.js'
import type { Part } from './shell/command.js'
import type { Line } from './shell/line.js'
import { has, isListed, parseArgs } from './shell/options.js'

const DELETERS = 'rm rmdir unlink shred srm truncate rimraf del del-cli trash trash-put'
const OVERWRITERS = 'mv cp ln install rsync tee'
const INTERPRETER = /^(node|deno|bun|tsx|python[\d.]*|perl|ruby|php)$/
const DELETING_CODE = /\b(rm(dir)?(Sync)?|unlink(Sync)?|rmtree|rm_rf?|os\.remove|Deno\.remove(Sync)?)\s*[($@'"]/
const DELETING_TEXT =
  /\b(rm|rmdir|unlink|shred|truncate|rimraf)\b|\bgit\b.{0,200}?\b(reset|checkout|restore|clean|stash)\b|\s--?delete\b/

/** Git's verbs that drop work: always, or with one of these options. */
const GIT_VERBS = new Map<string, true | string>(
  Object.entries({
    reset: true,
    checkout: true,
    restore: true,
    rm: true,
    prune: true,
    'checkout-index': true,
    'read-tree': true,
    'filter-branch': true,
    switch: '-f --force --discard-changes -C',
    mv: '-f --force',
    branch: '-d -D --delete -f --force -M',
    tag: '-d --delete -f --force',
    'update-ref': '-d',
    apply: '-R --reverse',
    ...Object.fromEntries(['merge', 'rebase', 'cherry-pick', 'revert', 'am'].map((verb) => [verb, '--abort --skip'])),
  }),
)
const GIT_SUBVERBS = 'worktree:remove submodule:deinit reflog:expire reflog:delete'

function gitDiscards(args: string[]): boolean {
  const [verb = '', ...rest] = parseArgs(args, { text: '-C -c --git-dir --work-tree --namespace' }, true).operands
  const parsed = parseArgs(rest, { text: '-e --exclude -m' })
  if (verb === 'clean') return !has(parsed, '-n --dry-run')
  if (verb === 'stash') return !isListed('list show', rest[0] ?? '')
  const options = GIT_VERBS.get(verb)
  return options === true || has(parsed, options) || isListed(GIT_SUBVERBS, `${verb}:${parsed.operands[0]}`)
}

const SCRATCH_WORD = /^["']?(\$TMPDIR|\$\{TMPDIR\}|\/tmp)["']?\/(?!.*\.\.)/

/** The command of a contained line that deletes, overwrites or discards files, as far as its words tell. */
export function findDiscard(fs: FileSystem, source: string, line: Line, { roots }: MemberSpec): string | undefined {
  // The sandbox's /tmp is the member's own, and ends with it. A project may lie there too.
  const isScratch = (path: string): boolean =>
    ['/tmp', '/private/tmp'].some((temp) => isInside(temp, path) && relative(temp, path) !== '') &&
    !roots.write.some((root) => isInside(root, path) || isInside(path, root))
  const exists = (path: string): boolean => fs.existsSync(path) && !isScratch(path)
  function holdsData(path: string): boolean {
    const stats = exists(path) ? fs.statSync(path) : undefined
    return Boolean(stats?.isFile() && stats.size > 0)
  }

  function discards({ argv, text, unknown, harmless, exact, writes, trees }: Part): boolean {
    if (harmless) return false
    const [program, ...args] = argv
    if (program === undefined) {
      const [, target] = /^[\d&]*>(?!>)[|&]?\s*(.*)/s.exec(text) ?? []
      return target !== undefined && (exact ? writes.some(holdsData) : !/^"?\$\{?TMPDIR\b/.test(target))
    }
    const name = basename(program).replace(/@.*/, '')
    const parsed = parseArgs(args, {})
    if (isListed(DELETERS, name)) {
      const isTemporary = (word: string): boolean => word.includes('TMPDIR') && SCRATCH_WORD.test(word)
      const isKnownScratch = unknown.length === 0 && writes.length > 0 && writes.every(isScratch)
      return !isKnownScratch && !(parsed.operands.length > 0 && parsed.operands.every(isTemporary))
    }
    if (name === 'git') return gitDiscards(args)
    if (name === 'find') return args.includes('-delete')
    if (name === 'dd') return args.some((arg) => arg.startsWith('of=') && arg !== 'of=/dev/null')
    if (INTERPRETER.test(name)) return DELETING_CODE.test(source)
    if (name === 'rsync' && args.some((arg) => /^--(del|remove-)/.test(arg))) return true
    if (!isListed(OVERWRITERS, name) || (name === 'tee' && has(parsed, '-a --append'))) return false
    const targets = writes.filter((path) => !trees.includes(path))
    const movesAway = targets.some(isScratch) || args.at(-1) === '/dev/null'
    if (name === 'mv' && movesAway && !trees.every(isScratch)) return true
    // Copying a folder into one that exists may replace any file in it. `a/.` goes into the target itself.
    const copiesContents = parsed.operands.slice(0, -1).some((word) => /(^\.|\/\.?)$/.test(word))
    const merges = has(parsed, '-r -R -a --recursive --archive') && targets.slice(copiesContents ? 0 : 1).some(exists)
    return unknown.length > 0 || merges || has(parsed, '-t --target-directory') || targets.some(holdsData)
  }

  return line.parts.find(discards)?.text ?? (line.doubt ? DELETING_TEXT.exec(source)?.[0].trim() : undefined)
}
