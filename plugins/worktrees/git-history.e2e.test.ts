import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

// The user, a crash or git's own config changes the repo under a team.

const ALL = 'swarm/crew/all'
const bash = (command) => call('Bash', { command })
const complete = () => call('TaskUpdate', { id: '1', status: 'completed' })
const filesOn = (project, branch = ALL) => project.git('ls-tree', '--name-only', branch).split('\n').slice(0, -1)
const sh = (project, script) => expect(project.run('sh', '-ec', script)).toMatchObject({ exitCode: 0 })
const treeOf = (project) =>
  JSON.parse(project.read(join(project.state, 'config.json'))).members.find(({ name }) => name === 'ann').worktreePath

/** A repo in which Ann has a worktree and a task. `filesOn` leaves out the config, which sorts last. */
async function team(ann, { verify, setup, files } = {}) {
  const project = await createProject({
    files: { a: 'start\n', ...files },
    mode: 'bypassPermissions',
    members: [{ name: 'ann', worktree: true }],
    plugins: [
      `p.taskList(${JSON.stringify({ tasks: [{ subject: 'Build', owner: 'ann', verify }] })})`,
      `p.worktrees(${JSON.stringify({ setup })})`,
    ],
    scripts: { ann },
  })
  project.commit()
  return project
}

test.for([
  ['recorded', 'true'],
  ['not recorded', 'git update-ref -d refs/swarm/base/crew'],
])("a deleted branch's commits do not come back, with the base %s", async ([, forget]) => {
  const project = await team([bash('touch b'), complete(), say('Done'), bash('touch c'), complete()])
  sh(project, 'git switch -qc trial; touch dead; git add dead; git commit -qm Dead')
  await project.up()
  sh(project, `git switch -q main; git branch -D trial; ${forget}`)

  await project.up('--fresh')

  expect(project.git('log', '--format=%s', ALL, 'swarm/crew/ann')).not.toContain('Dead')
  expect(filesOn(project)).toEqual(['a', 'b', 'c'])
  expect(project.git('rev-parse', 'refs/swarm/base/crew')).toBe(project.git('rev-parse', 'main'))
})

test("a running host follows the user's commits, and sets aside what conflicts", async () => {
  const project = await team([bash('echo ann > a'), complete()])
  const host = project.start(['up', '--stay', '--json'])
  await until(() => host.output().includes('"type":"quiet"'))
  project.write(join(treeOf(project), 'draft'), 'unlanded')
  sh(project, 'echo mine > a; git commit -qam Mine')

  await project.swarm('send', 'team-lead', 'Next')

  const [aside] = await until(() => /swarm\/crew\/all\.before-\w+/.exec(host.output()))
  expect(project.git('show', `${aside}:a`)).toBe('ann')
  expect(project.git('rev-parse', ALL)).toBe(project.git('rev-parse', 'main'))
  expect(['a', 'draft'].map((file) => project.read(join(treeOf(project), file)))).toEqual(['mine\n', 'unlanded'])
})

const warningsOf = ({ events }) => events.flatMap(({ level, text }) => (level === 'warning' ? text : [])).join('\n')

test.for([
  ['a detached look', `git checkout -q --detach ${ALL}`, 'git switch -q main'],
  [
    'a trial branch',
    `git switch -qc trial ${ALL}; touch dead; git add dead; git commit -qm Dead`,
    'git switch -q main',
  ],
  [
    'a squash on another branch',
    `git switch -qc other; git merge --squash ${ALL}; git commit -qm S`,
    'git switch -q main',
  ],
  ['a merge that is reset away', `git merge -q --no-ff -m Merge ${ALL}`, 'git reset -q --hard HEAD~'],
])('a job that starts on %s does not cost the landings', async ([, look, goBack]) => {
  const project = await team([bash('touch b'), complete(), say('Done'), bash('echo more > b; touch c'), complete()])
  await project.up()
  sh(project, look)
  await project.up('--fresh')
  sh(project, `${goBack}; touch mine; git add mine; git commit -qm Mine`)
  const { stdout: patch } = await project.swarm('diff')

  const result = await project.up('Next')

  expect(patch.match(/(?<=^diff --git a\/)\w+/gm)).toEqual(['b', 'c'])
  expect(filesOn(project)).toEqual(['a', 'b', 'c', 'mine'])
  expect(project.git('show', `${ALL}:b`)).toBe('more')
  expect(warningsOf(result)).toContain(`back on ${ALL}:\n- Task 1: Build`)
})

test('taken work is not put on an older branch, but set aside and named', async () => {
  const project = await team([bash('touch b'), complete()])
  sh(project, 'git branch release; git commit -qm Newer --allow-empty')
  await project.up()
  sh(project, `git merge -q ${ALL}`)
  await project.up('Next')
  sh(project, 'git switch -q release')

  const [, aside] = /set aside on the branch (\S+):\n- Task 1: Build/.exec(warningsOf(await project.up('Fix')))

  expect([filesOn(project), filesOn(project, aside)]).toEqual([['a'], ['a', 'b']])
})

test('from the first landing that conflicts on, all are set aside, and the files are named', async () => {
  const project = await team([bash('echo ann > a'), complete(), bash('touch needs-a')])
  await project.up()
  sh(project, 'echo mine > a; git commit -qam Mine')

  const warnings = warningsOf(await project.up('Next'))

  expect(warnings).toMatch(/last commit, in a\. .*:\n- Task 1: Build\n- Changes by ann/)
  expect(filesOn(project)).toEqual(['a'])
  expect(filesOn(project, /\S+before-\w+/.exec(warnings)[0])).toEqual(['a', 'needs-a'])
})

test('when `all` was deleted, the next job says so, and where its work is', async () => {
  const project = await team([bash('touch b'), complete()])
  await project.up()
  project.git('branch', '-D', ALL)

  expect((await project.swarm('diff')).stderr).toContain(`${ALL} was deleted`)
  const [, commit] = /was deleted.*git branch NAME (\w+)/.exec(warningsOf(await project.up('Next')))

  expect([filesOn(project), filesOn(project, commit)]).toEqual([['a'], ['a', 'b']])
})

test('`swarm diff NAME` says so when no worktree is left', async () => {
  const project = await team([bash('touch b'), complete()])
  await project.up()
  sh(project, `git worktree remove ${treeOf(project)}; git branch -D swarm/crew/ann`)

  expect((await project.swarm('diff', 'ann')).stderr).toContain('has no worktree. No member has one now.')
})

test('when the user moves `all` during verify, their commit stays and is verified too', async () => {
  const project = await team([bash('touch b'), complete()], { verify: 'sh "$HOME/verify"' })
  project.write(
    '../home/verify',
    `echo $(ls) >> ~/seen; test -e fix && exit
     cd ${project.dir}; git switch -q ${ALL}; touch fix; git add fix; git commit -qm Fix; git switch -q main`,
  )

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(filesOn(project)).toEqual(['a', 'b', 'fix'])
  expect(project.read('../home/seen')).toBe('a b swarm.config.ts\na b fix swarm.config.ts\n')
})

test.for([`git branch -f ${ALL} main`, `git branch -D ${ALL}`])('after `%s`, a landing stays off', async (takeOff) => {
  const project = await team([
    bash('touch bad'),
    complete(),
    () => {
      sh(project, takeOff)
      return bash('touch good')
    },
  ])

  await project.up()

  expect(filesOn(project)).toEqual(['a', 'good'])
})

test('a worktree that is removed in mid-turn is made again, with what was written since', async () => {
  function writeAfterRemoval() {
    project.git('worktree', 'remove', treeOf(project))
    return call('Write', { file_path: 'b', content: '' })
  }
  const project = await team([writeAfterRemoval, complete()])
  sh(project, 'git init -q ..; git -C .. commit -qm Dotfiles --allow-empty')

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(filesOn(project)).toEqual(['a', 'b'])
  expect(project.git('-C', '..', 'log', '--all', '--format=%s')).toBe('Dotfiles')
})

test('after a fresh clone, the old files are kept and named, and do not land', async () => {
  const project = await team([bash('touch old'), complete()])
  await project.up()
  sh(project, 'git clone -q . ../clone; rm -rf .git; mv ../clone/.git .; git worktree add -q ../ann')

  const { events } = await project.up('--fresh')

  expect(project.exists(`${/are in (\S+\d)\./.exec(JSON.stringify(events))[1]}/old`)).toBe(true)
  expect(filesOn(project)).toEqual(['a'])
  expect(project.git('-C', '../ann', 'status', '--porcelain')).toBe('')
})

test('a kill just after a binary conflict does not drop the landed side', async () => {
  function landOtherSide() {
    sh(project, `git switch -q ${ALL}; echo landed > a; git commit -qam Other; git switch -q main`)
    return complete()
  }
  const project = await team([bash('echo ann > a'), landOtherSide, complete()], {
    files: { '.gitattributes': 'a binary\n' },
  })
  const git = project.run('sh', '-c', 'command -v git').stdout
  const kill = 'case "$*" in *"Bring in"*) [ $code = 1 ] && kill -9 $PPID && sleep 5;; esac'
  project.write('../bin/git', `#!/bin/sh\n${git} "$@"; code=$?\n${kill}\nexit $code\n`, 0o755)
  const env = { ...project.env, PATH: `${project.top}/bin:${project.env.PATH}` }
  expect(await project.start(['up'], { env })).toMatchObject({ signal: 'SIGKILL' })

  await project.up()

  expect(project.git('show', `${ALL}:a`)).toBe('landed')
  expect(project.read(join(treeOf(project), 'a.swarm-landed'))).toBe('landed\n')
})

test("stale locks and half-added worktrees are cleared, and the user's index is left alone", async () => {
  const project = await team([bash('touch b'), complete(), say('Done'), bash('touch d'), complete()])
  await project.up()
  const locks = [`refs/heads/${ALL}`, 'refs/heads/swarm/crew/ann', 'worktrees/ann/index', 'packed-refs']
  sh(project, `cd .git; touch -t 200001010000 ../a ${locks.map((path) => `${path}.lock`).join(' ')}`)
  sh(project, 'cd .git/worktrees/all; echo initializing > locked; rm index; : > commondir')
  const index = fs.readFileSync(project.path('.git/index'))

  expect(await project.up('--fresh')).toMatchObject({ status: 'done' })

  expect(filesOn(project)).toContain('d')
  expect(project.git('worktree', 'list')).not.toContain('locked')
  expect(fs.readFileSync(project.path('.git/index')).equals(index)).toBe(true)
})

test("a lock that the user's git holds is not removed", async () => {
  const project = await team([bash('touch b'), complete()])
  project.git('branch', ALL)
  const held = execa('git', ['update-ref', '--stdin'], { cwd: project.dir, env: project.env })
  held.stdin.write(`start\nupdate refs/heads/${ALL} HEAD\nprepare\n`)
  await until(() => project.exists(`.git/refs/heads/${ALL}.lock`))

  await project.up()

  expect(project.exists(`.git/refs/heads/${ALL}.lock`)).toBe(true)
  held.stdin.end('commit\n')
  await held
  expect(project.model.told('ann')).toContain('all.lock')
})

test('what setup made lands only if the member changes it', async () => {
  const setup = 'ln -s /nowhere link; echo setup >> a; touch edited'
  const project = await team([bash('echo ann > edited'), complete()], { setup })

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.git('diff', '--name-only', 'main', ALL)).toBe('edited')
  expect((await project.swarm('diff', 'ann')).stdout).toBe('')
})

test("hooks in git's config do not run", async (context) => {
  needs(context, 'git-with-config-hooks')
  const project = await team([bash('touch b'), complete()])
  const git = fs.realpathSync(project.run('sh', '-c', 'command -v git-with-config-hooks').stdout)
  project.env.PATH = `${dirname(git)}:${project.env.PATH}`
  project.git('config', 'hook.my=lint.command', `touch ${project.top}/ran; true`)
  for (const event of ['pre-commit', 'reference-transaction', 'post-index-change', 'post-checkout'])
    project.git('config', '--add', 'hook.my=lint.event', event)

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.exists('../ran')).toBe(false)
  project.git('branch', 'mine')
  expect(project.exists('../ran')).toBe(true)
})

test('an unlocked git-crypt repo gets a worktree, and its secrets land encrypted', async (context) => {
  needs(context, 'git-crypt')
  const project = await team([bash('cat key; echo NEWER >> key'), complete()])
  sh(project, 'git-crypt init; echo "key filter=git-crypt diff=git-crypt" > .gitattributes; echo PLAIN > key')
  project.commit()

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.model.results('ann')[0]).toContain('PLAIN')
  expect(project.git('cat-file', 'blob', `${ALL}:key`)).toContain('GITCRYPT')
  expect(project.git('cat-file', '--filters', `${ALL}:key`)).toBe('PLAIN\nNEWER')
})
