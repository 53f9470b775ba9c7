import { basename } from 'node:path'
import { printable } from '../../../core/index.js'
import { TRAILER, type LandingRecord } from '../../../lib/landings.js'
import type { Git } from '../git.js'
import { accountOf, partsOf } from '../message.js'
import { keyOf, type Landing } from '../taken.js'

// The messages of the commits that `--squash` and `--per-task` make.

/** A landing, and what a message says of it. */
export interface Piece {
  landing: Landing
  task?: string
  title: string
  account?: string
  /** Absent for an undo, and for a commit of the user's own. */
  member?: string
}

const MAX_SUBJECT = 72
const TASK = /^Task (\S+): /
const LOOSE = /^Changes by \S+$/

/** The record is preferred to the commit, since an account may come after its landing. */
export async function piecesOf(git: Git, landings: Landing[], records: LandingRecord[]): Promise<Piece[]> {
  const byId = new Map(records.map((record) => [record.id, record]))
  const pieces: Piece[] = []
  for (const landing of landings) {
    const { subject, account, trailers } = partsOf(landing.message)
    const isWork = !trailers.has(TRAILER.undoes)
    const task = isWork ? TASK.exec(subject)?.[1] : undefined
    const isLoose = LOOSE.test(subject)
    const author = (): Promise<string> => git('log', '-1', '--format=%an', landing.id, '--')
    pieces.push({
      landing,
      task,
      title: isLoose ? await titleFromFiles(git, landing) : printable(subject.replace(TASK, '')),
      account: accountOf(byId.get(keyOf(landing))?.account ?? account),
      member: task || isLoose ? (trailers.get(TRAILER.member) ?? (await author())) : undefined,
    })
  }
  return pieces
}

/** Work with no task has no subject, and the first line of a mail is seldom one. */
async function titleFromFiles(git: Git, { id, parent, paths }: Landing): Promise<string> {
  const changes = await git('diff-tree', '-r', '--no-renames', '--name-status', parent, id, '--')
  const kinds = [...new Set(changes.match(/^\w/gm))].join('')
  const verb = { A: 'Add', D: 'Remove' }[kinds] ?? 'Update'
  const names = [...paths].map((path) => printable(paths.size > 1 ? basename(path) : path).replace(/\s+/g, ' '))
  return listed(`${verb} `, [...new Set(names)], 'file')
}

/** As many items as fit a subject, and a count of the rest. */
function listed(start: string, items: string[], noun: string): string {
  const withFirst = (count: number): string => {
    const rest = items.length - count
    const parts = [...items.slice(0, count), ...(rest > 0 ? [`${rest} more ${noun}${rest > 1 ? 's' : ''}`] : [])]
    return start + [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ')
  }
  let count = Math.min(items.length, MAX_SUBJECT)
  while (count > 1 && withFirst(count).length > MAX_SUBJECT) count--
  return withFirst(count)
}

/** `unseen` are landings that the commit settles without showing them, such as undone ones. */
export const commitMessage = (group: Piece[], unseen: Piece[]): string =>
  paragraphs(group[0]?.title, accountsOf(group), trailersOf(group, unseen))

export function squashMessage(
  groups: Piece[][],
  unseen: Piece[],
  { given, goal }: { given?: string; goal?: string },
): string {
  const [pieces, titles] = [groups.flat(), groups.map((group) => group[0]?.title ?? '')]
  const trailers = trailersOf(pieces, unseen)
  if (groups.length === 1) return paragraphs(given?.trim() ?? titles[0], accountsOf(pieces), trailers)
  const body = groups.map((group, index) =>
    paragraphs(`* ${titles[index]}`, accountsOf(group).replace(/^(?=.)/gm, '  ')),
  )
  return paragraphs(given?.trim() ?? subjectOf(goal) ?? fromTitles(titles), ...body, trailers)
}

/** The goal's first sentence, if it is short enough, and more than a word such as "Go". */
function subjectOf(goal = ''): string | undefined {
  const [first = ''] = printable(goal.trim()).split(/\r?\n|(?<=\w{3}[)`'"]?)[.!] /)
  const subject = first
    .replace(/^#+ /, '')
    .trim()
    .replace(/[.:!]$/, '')
  return subject.length <= MAX_SUBJECT && subject.includes(' ') ? subject : undefined
}

const fromTitles = (titles: string[]): string =>
  listed(
    '',
    [...new Set(titles)].map((title, index) => (index > 0 ? title.replace(/^[A-Z](?=[a-z]+ )/, lower) : title)),
    'change',
  )

const lower = (text: string): string => text.toLowerCase()

const accountsOf = (pieces: Piece[]): string => paragraphs(...new Set(pieces.map(({ account }) => account)))

function trailersOf(pieces: Piece[], unseen: Piece[]): string {
  const members = new Set(pieces.flatMap(({ member }) => member ?? []))
  return [
    ...[...members].map((member) => `${TRAILER.member}: ${member}`),
    ...[...pieces, ...unseen].map(({ landing }) => `${TRAILER.landing}: ${keyOf(landing)}`),
  ].join('\n')
}

const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n')
