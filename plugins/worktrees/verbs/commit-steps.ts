import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf, SwarmError } from '../../../core/index.js'
import { save } from '../branches.js'
import type { Git } from '../git.js'
import { entriesOf } from '../staging.js'
import type { Repo } from './repo.js'
import type { Step } from './steps.js'
import { AS_IT_WAS, type Merged } from './whole-merge.js'

/** A checkout with no uncommitted changes. `user` commits there, and `git` does all else, with no hook. */
export type Checkout = Pick<Repo, 'git' | 'user'>

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Keeps this process alive through Ctrl-C, so that `work` can put things back. */
export async function outliving<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stopped = new AbortController()
  const stop = (): void => stopped.abort(new SwarmError('STOPPED', 'The merge was stopped.'))
  for (const name of SIGNALS) process.on(name, stop)
  try {
    return await work(stopped.signal)
  } finally {
    for (const name of SIGNALS) process.off(name, stop)
  }
}

/** An address that git would guess from the machine's name is not the user's. */
export async function requireIdentity(user: Git): Promise<void> {
  const noGuess = process.env.EMAIL ? [] : ['-c', 'user.useConfigOnly=true']
  for (const role of ['AUTHOR', 'COMMITTER'])
    if (!(await user.attempt(...noGuess, 'var', `GIT_${role}_IDENT`)))
      throw new SwarmError(
        'NO_IDENTITY',
        'These commits are made in your name, and git does not know it. Nothing was merged. Set it, and try again:\n  git config --global user.name "Your Name"\n  git config --global user.email you@example.com',
      )
}

/** Makes all the commits on the user's branch, or puts it back at `head`. */
export function commitInCheckout(checkout: Checkout, head: string, steps: Step[]): Promise<Merged> {
  const { git } = checkout
  const statusOf = (): Promise<string[]> =>
    git('status', '--porcelain', '-z', '--no-renames', '-unormal').then(entriesOf)
  return outliving(async (signal) => {
    const before = new Set(await statusOf())
    const news = async (): Promise<string> =>
      (await statusOf()).flatMap((line) => (before.has(line) ? [] : `\n- ${line}`)).join('')
    try {
      await commitSteps(checkout, steps, signal)
    } catch (error) {
      const cause = messageOf(signal.reason ?? error)
      try {
        // The user may have saved a file while a hook ran.
        const changes = (await git('diff', '--name-only')) && (await git('stash', 'create'))
        if (changes) await save(git, changes)
        await git('reset', '-q', '--hard', head)
        const kept = changes ? `\nFiles that changed meanwhile are kept: git show ${changes.slice(0, 12)}` : ''
        const left = await news()
        const state = left ? `Nothing was merged. These files are new in your checkout:${left}` : AS_IT_WAS
        return { isMerged: false, text: `${cause}\n${state}${kept}` }
      } catch (stuck) {
        const text = `${cause}\nYour checkout could not be put back: ${messageOf(stuck)}\nAll your tracked files were committed. Once the cause is mended, \`git reset --hard ${head}\` brings them back.`
        return { isMerged: false, text }
      }
    }
    const left = await news()
    return { isMerged: true, text: left && `Your hooks left these changes uncommitted:${left}` }
  })
}

/** Commits each step as the user. A step's files are written whole, so a hook that reformatted them before causes no conflict. */
export async function commitSteps({ git, user }: Checkout, steps: Step[], signal: AbortSignal): Promise<void> {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'swarm-commit-'))
  const [pathsFile, messageFile] = [join(scratch, 'paths'), join(scratch, 'message')]
  const literally = git.with({ GIT_LITERAL_PATHSPECS: '1' })
  const paths = [`--pathspec-from-file=${pathsFile}`, '--pathspec-file-nul']
  // The default clean-up may take a Markdown heading for a comment.
  const commit = (): ReturnType<Git['run']> =>
    user.run('commit', '-q', '--allow-empty', '--cleanup=whitespace', '-F', messageFile)
  try {
    for (const [index, step] of steps.entries()) {
      signal.throwIfAborted()
      await git(
        'diff-tree',
        '-r',
        '-z',
        '--name-only',
        '--no-renames',
        `--output=${pathsFile}`,
        `${step.commit}^`,
        step.commit,
      )
      await literally(
        'restore',
        `--source=${step.commit}`,
        '--staged',
        '--worktree',
        '--ignore-skip-worktree-bits',
        ...paths,
      )
      fs.writeFileSync(messageFile, `${step.message}\n`)
      let outcome = await commit()
      // Many formatters mend the files and then fail, for the user to add them and commit again.
      const mended = outcome.exitCode === 0 || signal.aborted ? [] : await changedAmong(git, pathsFile)
      if (mended.length > 0) {
        fs.writeFileSync(pathsFile, mended.join('\0'))
        await literally('add', '-u', ...paths)
        outcome = await commit()
      }
      if (outcome.exitCode !== 0) throw refusal(`${outcome.stdout}${outcome.stderr}`, step, index, steps.length)
    }
    signal.throwIfAborted()
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}

async function changedAmong(git: Git, pathsFile: string): Promise<string[]> {
  const own = new Set(entriesOf(fs.readFileSync(pathsFile, 'utf8')))
  return entriesOf(await git('diff', '--name-only', '-z')).filter((path) => own.has(path))
}

function refusal(output: string, { message }: Step, index: number, count: number): SwarmError {
  const which = count > 1 ? `commit ${index + 1} of ${count}` : 'the commit'
  const fix = output.includes('failed to write commit object')
    ? 'If git could not sign it, check `user.signingKey` and that the key is unlocked, and try again.'
    : 'Mend what your commit hook asks for, and try again. For a message of your own, use `--squash -m TEXT`. For a change to the files, give the team that goal.'
  const said = output.trim() || 'A hook failed, and printed nothing.'
  return new SwarmError('COMMIT', `Git refused ${which}, "${message.split('\n')[0]}":\n${said}\n${fix}`)
}
