import fs from 'node:fs'
import { basename, dirname } from 'node:path'
import { messageOf, type StoredTeam } from '../../../../core/index.js'
import { ALL, type Places } from '../../../../lib/worktree-places.js'
import { isOurs, type Git } from '../../git.js'
import { some, word, type Item, type Reason } from './item.js'
import { openLedger } from './owed.js'
import { checkoutsOf, whyKeepWorktree } from './worktree.js'

const SAVED = 'refs/swarm/saved/'

/** The team's things in the repo, in the order in which to remove them. It changes no ref or file. */
export async function survey(team: StoredTeam, places: Places, git: Git): Promise<Item[]> {
  const prefix = `refs/heads/${places.branch('')}`
  const listed = await git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads/swarm', 'refs/swarm')
  const refs = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]))
  const under = (start: string): string[] =>
    [...refs.keys()].filter((ref) => ref.startsWith(start)).map((ref) => ref.slice(start.length))
  const reflogOf = async (name: string): Promise<string[]> =>
    (await git.attempt('rev-list', '-g', '-n200', prefix + name, '--'))?.match(/\w+/g) ?? []

  const tip = refs.get(prefix + ALL)
  const brought = under(places.brought(''))
  const former = [...(await reflogOf(ALL)), ...brought.flatMap((name) => refs.get(places.brought(name)) ?? [])]
  const ledger = await openLedger(git, places, tip, former)
  const checkouts = await checkoutsOf(git)
  const checkoutOf = (name: string) => checkouts.find(({ path }) => path === places.worktree(name))
  const hasWorktree = (name: string): boolean => fs.existsSync(places.worktree(name)) || Boolean(checkoutOf(name))
  const branchOf = (name: string): string =>
    `the branch ${places.branch(name)} (${refs.get(prefix + name)?.slice(0, 10)})`

  async function drop(...names: string[]): Promise<void> {
    for (const ref of names) if (refs.has(ref)) await git('update-ref', '-d', ref, refs.get(ref) ?? '')
  }
  async function dropBranch(name: string): Promise<void> {
    // Unlike `update-ref`, this refuses a branch that is being rebased.
    if (refs.has(prefix + name)) await git('branch', '-D', places.branch(name))
  }
  async function dropWorktree(name: string): Promise<void> {
    if (checkoutOf(name)) await git('worktree', 'remove', '--force', places.worktree(name))
  }

  function whyInUse(name: string): Reason | undefined {
    const user = checkouts.find(({ ref, path }) => ref === prefix + name && path !== places.worktree(name))
    return user && { why: `the branch is checked out in ${user.path}`, see: 'git worktree list' }
  }
  async function whyNeeded(ref: string): Promise<Reason | undefined> {
    const commit = refs.get(ref)
    if (!commit || (await ledger.isSpare(commit))) return undefined
    const [start, name] = [await ledger.startOf(commit), word(ref.replace('refs/heads/', ''))]
    const see = start && start !== commit ? `git diff ${start.slice(0, 12)} ${name}` : `git log --first-parent ${name}`
    return { why: 'it has work that is on none of your branches', see }
  }
  const whyKeep = (name: string) => whyKeepWorktree({ team, places, ledger }, name, checkoutOf(name))

  const authors = new Set<string>()
  for (const { id } of ledger.owed) {
    const [email, name = ''] = (await git('log', '-1', '--format=%ae%n%an', id, '--')).split('\n')
    if (isOurs(email)) authors.add(name)
  }
  const showOwed = `git show --first-parent ${ledger.owed.map(({ id }) => id.slice(0, 12)).join(' ')}`
  const unmerged = { why: 'you have not merged all of its landed work', see: showOwed }

  const names = new Set([
    ...(fs.existsSync(places.folder) ? fs.readdirSync(places.folder) : []),
    ...checkouts.filter(({ path }) => dirname(path) === places.folder).map(({ path }) => basename(path)),
    ...under(prefix),
  ])
  const items: Item[] = []
  // A worktree and its branch go together. With only the branch left, the member would be told of a loss.
  for (const name of [...names].filter((each) => each !== ALL).toSorted()) {
    const parts = [
      hasWorktree(name) && `the worktree ${places.worktree(name)}`,
      refs.has(prefix + name) && branchOf(name),
    ]
    const why = async () => whyInUse(name) ?? (await whyKeep(name)) ?? (await whyNeeded(prefix + name))
    items.push({
      name,
      what: parts.filter(Boolean).join(' and '),
      keep: (await orDoubt(why())) ?? (authors.has(name) ? unmerged : undefined),
      async remove() {
        await dropWorktree(name)
        await dropBranch(name)
        await drop(places.brought(name))
      },
    })
  }
  if (hasWorktree(ALL))
    items.push({
      name: ALL,
      what: `the worktree ${places.worktree(ALL)}`,
      keep: (await orDoubt(whyKeep(ALL))) ?? (ledger.owed.length > 0 ? unmerged : undefined),
      remove: () => dropWorktree(ALL),
    })
  // What was set aside has a dot in its name, and is never merged with `all` again.
  const staying = items.flatMap(({ name, keep }) => (keep && name && !name.includes('.') ? name : []))

  // A saved ref does not name its team. Where the repo has others, only the reflogs can tell.
  const isAlone = under('refs/heads/swarm/').every((name) => !name.includes('/') || name.startsWith(`${team.name}/`))
  const known = new Set<string>()
  if (!isAlone) for (const name of under(prefix)) for (const commit of await reflogOf(name)) known.add(commit)
  for (const ref of under(SAVED).map((id) => SAVED + id))
    if (isAlone || known.has(refs.get(ref) ?? ''))
      items.push({ what: `the ref ${ref}`, keep: await orDoubt(whyNeeded(ref)), remove: () => drop(ref) })

  function whyKeepAll(): Reason | undefined {
    const { owed } = ledger
    if (owed.length > 0)
      return {
        why: `none of your branches has this work as it landed: ${some(owed.map(({ subject }) => `"${subject}"`))}`,
        see: showOwed,
      }
    if (staying.length === 0) return whyInUse(ALL)
    return { why: `the work that stays is built on it (${some(staying)})`, see: `git log ${places.branch(ALL)}` }
  }
  // While `all` stays, these keep what `--branch` took from being offered again.
  for (const ref of whyKeepAll() ? [] : under(places.branched('')).map(places.branched))
    items.push({ what: `the ref ${ref}`, keep: await orDoubt(whyNeeded(ref)), remove: () => drop(ref) })
  const notes = [...brought.map(places.brought), places.taken, places.base].filter((ref) => refs.has(ref))
  if (tip || notes.length > 0)
    items.push({
      name: ALL,
      what: tip ? branchOf(ALL) : `the refs ${some(notes)}`,
      keep: whyKeepAll() ?? (tip ? undefined : await orDoubt(whyNeeded(places.taken))),
      async remove() {
        // The notes go first. Without the branch, they would make the next start warn that it was deleted.
        const left = new Set((await git('for-each-ref', '--format=%(refname)', 'refs/swarm')).split('\n'))
        await drop(...notes.filter((ref) => left.has(ref)))
        await dropBranch(ALL)
      },
    })
  return items
}

/** What can't be judged stays. */
const orDoubt = (reason: Promise<Reason | undefined>): Promise<Reason | undefined> =>
  reason.catch((error: unknown) => ({ why: `it could not be checked: ${messageOf(error)}`, see: 'git worktree list' }))
