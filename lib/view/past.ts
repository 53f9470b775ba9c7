import { join } from 'node:path'
import * as z from 'zod'
import {
  LEAD,
  messageOf,
  USER,
  type FileSystem,
  type MemberStatus,
  type PermissionRequest,
  type TeamPaths,
} from '../../core/index.js'
import { Feed, MAX_RECENT } from './feed.js'
import { readHappenings, type ReadPage } from './history.js'
import type { Happening } from './items.js'

export const MAX_ANSWERED = 50
/** However large the team, only so many transcripts are opened. */
const MAX_TAILS = 32

export interface Files {
  fs: FileSystem
  paths: TeamPaths
  pagesOf(member: string): ReadPage
}

const changedAt = (fs: FileSystem, path: string): number =>
  Math.ceil(fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)

const sent = z.object({ to: z.string(), text: z.string() })

/** Mail between members is told by its sender's call, since its reader may not have read it. */
function inFeed(happening: Happening): Happening[] {
  const { key, at, member, kind, tool, input, result } = happening
  if (kind === 'summary' || (kind === 'mail' && member !== USER)) return []
  const mail = tool === 'SendMessage' && !result?.isError ? sent.safeParse(input).data : undefined
  return [mail ? { key, at, member, kind: 'mail', ...mail } : happening]
}

function tailOf(files: Files, member: string, at: number): Happening[] {
  try {
    return readHappenings(files.pagesOf(member), member).happenings.flatMap(inFeed)
  } catch (error) {
    const text = `Its history can't be read: ${messageOf(error)}`
    return [{ key: `${member}:unreadable`, at, member, kind: 'notice', tone: 'warning', text }]
  }
}

/** The end of what members did, from the last page of each transcript that may be recent enough. Oldest first. */
export function readPast(files: Files, members: MemberStatus[], others: Happening[]): Happening[] {
  const { fs, paths } = files
  const byRecency = members
    .map((member) => ({ ...member, at: changedAt(fs, join(paths.team, 'transcripts', `${member.name}.ndjson`)) }))
    .toSorted((a, b) => b.at - a.at)
  const found: Happening[] = []
  for (const [rank, { name, state, detail = '', at }] of byRecency.entries()) {
    const mayShow = rank < MAX_TAILS && found.filter((each) => each.at > at).length < MAX_RECENT
    if (mayShow || name === LEAD) found.push(...tailOf(files, name, at))
    if (state === 'failed' && !others.some(({ member, tone }) => member === name && tone === 'failure'))
      found.push({
        key: `${name}:failed`,
        at,
        member: name,
        kind: 'notice',
        tone: 'failure',
        text: `failed. ${detail}`,
      })
  }
  const feed = new Feed<Happening>()
  for (const happening of [...found, ...others].toSorted((a, b) => a.at - b.at)) feed.put(happening)
  return feed.items()
}

const resolved = z.looseObject({
  id: z.string(),
  workerName: z.string(),
  toolName: z.string(),
  description: z.string(),
  cwd: z.string(),
  status: z.string(),
  answer: z.looseObject({ by: z.string(), reason: z.string().optional() }),
})

/** The requests that were last answered, oldest first. Most ids say when they were made, which spares a look at each file. */
export function readAnswered({ fs, paths }: Files, since: number): { at: number; request: PermissionRequest }[] {
  const folder = join(paths.permissions, 'resolved')
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ name, madeAt: Number(/-(\d{13})-/.exec(name)?.[1] ?? changedAt(fs, join(folder, name))) }))
    .toSorted((a, b) => a.madeAt - b.madeAt)
    .slice(-MAX_ANSWERED)
    .flatMap(({ name }) => {
      const path = join(folder, name)
      const at = changedAt(fs, path)
      const request = at >= since && readRequest(fs, path)
      return request ? [{ at, request }] : []
    })
    .toSorted((a, b) => a.at - b.at)
}

/** These files are only a record, so one that is damaged is left out. The audit log has the answer. */
function readRequest(fs: FileSystem, path: string): PermissionRequest | undefined {
  try {
    return resolved.parse(JSON.parse(fs.readFileSync(path, 'utf8'))) as unknown as PermissionRequest
  } catch {
    return undefined
  }
}
