import fs from 'node:fs'
import { join } from 'node:path'

export const ALL = 'swarm/crew/all'

/** Source text. It writes a file named for its task and, for some, a binary file that the others write too. One member's first try fails its check. */
export const BUILDER = `async ({ member, call }) => {
  const { text } = await call('TaskList')
  const own = new RegExp(\`^(\\\\d+)\\\\. (\\\\S+) \\\\[(?:pending|in_progress), \${member.name}\\\\]\`, 'gm')
  for (const [, id, subject] of text.matchAll(own)) {
    await call('TaskClaim', { id })
    const clash = subject.endsWith('-clash') ? \`; printf '\\\\0%s' \${subject} > \${subject.split('-')[0]}.bin\` : ''
    for (let tries = 0; tries < 6; tries++) {
      const fault = member.name !== 'bob' ? '' : tries === 0 ? '; touch bob.bad' : '; rm -f bob.bad'
      const wrote = await call('Bash', { command: \`echo \${subject} > \${subject}.txt\${clash}\${fault}; rm -f *.swarm-landed\` })
      if (!wrote.isError && !(await call('TaskUpdate', { id, status: 'completed' })).isError) break
    }
  }
}`

/**
 * Puts a `git` on the PATH that kills the host at one of its steps that write: before it, after it,
 * or from that step on as soon as git holds the lock of a ref or of an index. Git dies with the host.
 */
export function trapGit(project) {
  const dir = join(project.top, 'trap')
  const real = project.run('sh', '-c', 'command -v git').stdout
  const script = (name, body) => project.write(join(dir, name), `#!/bin/sh\n${body}\n`, 0o755)
  script('fire', `read how step pid < ${dir}/armed && mv ${dir}/armed ${dir}/fired && kill -9 $pid $VICTIM`)
  script('hooks/reference-transaction', `[ $1 != prepared ] || ${dir}/fire 2>/dev/null; exit 0`)
  project.write(join(dir, 'attributes'), '* filter=trap\n')
  script(
    'bin/git',
    `case " $* " in
  *" add "*|*" commit "*|*" merge "*|*" update-ref "*|*" branch "*|*" checkout "*|*" reset "*|*" read-tree "*|*" status "*) ;;
  *) exec ${real} "$@"
esac
{ read how step pid < ${dir}/armed; } 2>/dev/null || exec ${real} "$@"
echo >> ${dir}/steps
[ $(wc -l < ${dir}/steps) -ge $step ] || exec ${real} "$@"
export VICTIM=$$
case $how in
  before) ${dir}/fire ;;
  after) ${real} "$@"; code=$?; ${dir}/fire; exit $code ;;
  index-lock) set -- -c core.attributesFile=${dir}/attributes -c 'filter.trap.smudge=${dir}/fire; cat' -c 'filter.trap.clean=${dir}/fire; cat' "$@" ;;
  ref-lock) for arg; do shift; [ "$arg" = core.hooksPath=/dev/null ] && arg=core.hooksPath=${dir}/hooks; set -- "$@" "$arg"; done ;;
esac
exec ${real} "$@"`,
  )
  return {
    env: { ...project.env, PATH: `${dir}/bin:${project.env.PATH}` },
    arm(how, step, pid) {
      project.write(join(dir, 'steps'), '')
      project.write(join(dir, 'armed'), `${how} ${step} ${pid}\n`)
    },
    disarm: () => fs.rmSync(join(dir, 'armed'), { force: true }),
  }
}

/** A person at work in the checkout. `faults` says what is no longer as they left it, and which work is missing. */
export function userOf(project) {
  const ok = (...args) => !project.run('git', ...args).failed
  const filesOn = (ref) => project.git('ls-tree', '--name-only', ref).split('\n')
  /** The files that must be on `all`, until the user takes them. */
  const due = new Set()
  const taken = new Set()
  let count = 0

  const look = () => ({
    branches: project.git('for-each-ref', 'refs/heads/main', 'refs/heads/topic', 'refs/stash'),
    HEAD: project.read('.git/HEAD'),
    index: project.git('ls-files', '--stage'),
    locks: fs.readdirSync(project.path('.git')).filter((name) => ['index.lock', 'HEAD.lock'].includes(name)),
    files: fs.readdirSync(project.dir).flatMap((name) => (name === '.git' ? [] : [name, project.read(name)])),
  })
  function commit() {
    project.write(`user-${++count}.txt`, 'mine\n')
    ok('add', '-A')
    ok('commit', '-qm', `User ${count}`)
  }
  function take(merge) {
    commit()
    if (merge()) for (const file of filesOn('HEAD')) taken.add(file)
    else ok('reset', '--hard')
  }
  const moves = {
    nothing() {},
    commit,
    edit() {
      project.write('notes.txt', `staged ${++count}\n`)
      ok('add', 'notes.txt')
      project.write('notes.txt', `typed ${count}\n`)
      project.write(`draft-${count}.txt`, 'untracked\n')
    },
    squash: () => take(() => ok('merge', '--squash', ALL) && ok('commit', '-qm', 'Squashed')),
    merge: () => take(() => ok('merge', '--no-edit', ALL)),
    rebase() {
      commit()
      const other = project.git('branch', '--show-current') === 'main' ? 'topic' : 'main'
      if (!ok('rebase', '--force-rebase', other)) ok('rebase', '--abort')
    },
    switch() {
      commit()
      ok('switch', project.git('branch', '--show-current') === 'main' ? 'topic' : 'main')
    },
    'commit on all'() {
      const file = `fix-${++count}.txt`
      const line = `old=$(git rev-parse --verify ${ALL}) &&
        tree=$({ git ls-tree $old; printf '100644 blob %s\\t${file}\\n' $(echo ${file} | git hash-object -w --stdin); } | git mktree) &&
        git update-ref refs/heads/${ALL} $(git commit-tree $tree -p $old -m Fix) $old`
      if (!project.run('sh', '-c', line).failed) due.add(file)
    },
    'remove a worktree'(pick) {
      const trees = [...project.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)].slice(1)
      const tree = trees[pick % trees.length]?.[1]
      // At one stroke: files that vanish one by one are, to git, a member's deletions.
      if (tree && project.exists(tree)) fs.renameSync(tree, join(project.top, `trash-${++count}`))
      if (pick % 2) ok('worktree', 'prune')
    },
  }

  let left = look()
  const found = []
  function compare() {
    const now = look()
    for (const key in left) if (String(left[key]) !== String(now[key])) found.push(`changed: the user's ${key}`)
  }
  return {
    act(move, pick) {
      if (move === 'nothing') return
      compare()
      moves[move](pick)
      left = look()
    },
    faults(completed) {
      compare()
      const fresh = completed.map((subject) => `${subject}.txt`)
      const landed = new Set([...filesOn(ALL), ...taken])
      for (const file of fresh) due.add(file)
      return [...found.splice(0), ...[...due].filter((file) => !landed.has(file)).map((file) => `not on all: ${file}`)]
    },
  }
}

export const MOVES = ['commit', 'edit', 'squash', 'merge', 'rebase', 'switch', 'commit on all', 'remove a worktree']
