import { isUtf8 } from 'node:buffer'
import type { Stats } from 'node:fs'
import { dirname } from 'node:path'
import * as z from 'zod'
import type { MemberSpec, Swarm, Tool } from '../../core/index.js'
import { assertApproved } from './change.js'
import { filePath, isBinary, statFile } from './file.js'
import { maskedFile } from './masked-file.js'
import { keepLineEnds } from '../../lib/files/line-ends.js'
import { addsMark, dropsLongWord, MARK, markRefused } from './redacted.js'
import { replaceFile } from '../../lib/files/replace-file.js'
import { changedSinceSeen, linesSeen, noteSeen } from './seen.js'

const input = z.object({ file_path: filePath, content: z.string() })
const BOM = '\ufeff'

export const writeTool = (swarm: Swarm): Tool<z.infer<typeof input>> => ({
  name: 'Write',
  description: 'Create a file, and its folders, or replace one whole. For part of a file use Edit.',
  aliases: {
    path: 'file_path',
    file: 'file_path',
    filename: 'file_path',
    absolute_path: 'file_path',
    target_file: 'file_path',
    contents: 'content',
    text: 'content',
    file_text: 'content',
  },
  standsInFor: ['write_file', 'write_to_file', 'create_file', 'apply_patch'],
  input,
  access: 'edit',
  side: 'runtime',
  paths: ({ file_path }) => [file_path],
  describe: ({ file_path }) => `Write ${file_path}`,
  async run({ file_path, content: given }, context) {
    const { secrets, system } = swarm
    const { fs } = system
    const { member } = context
    const [path = ''] = context.paths
    const old = fs.existsSync(path) ? statFile(fs, path, member.cwd) : undefined
    const before = old && textToReplace(file_path, fs.readFileSync(path))
    const masked = maskedFile(swarm, file_path, before ?? '')
    const content = masked.restore(given)
    assertApproved(context, file_path, before, content)
    let text = content
    if (old) assertKnown(member, file_path, path, old)
    if (before) {
      const hasKey = content.includes(MARK) && secrets.redactKeys(before) !== before
      if (hasKey || (addsMark(before, content) && dropsLongWord(before, content))) throw markRefused(file_path)
      const bom = before.startsWith(BOM) ? BOM : ''
      text =
        bom + (await keepLineEnds(before.slice(bom.length), content.slice(content.startsWith(bom) ? bom.length : 0)))
    }
    fs.mkdirSync(dirname(path), { recursive: true })
    noteSeen(member, path, await replaceFile(fs, path, Buffer.from(text), old))
    const kept = text === content ? '' : ' It keeps the line ends and any byte-order mark that it had.'
    return `${old ? 'Replaced' : 'Created'} ${file_path}.${kept}${masked.noteOn(content)}`
  },
})

function textToReplace(file: string, bytes: Buffer): string {
  if (isUtf8(bytes) && !isBinary(bytes)) return bytes.toString()
  throw new Error(
    `${file} is not UTF-8 text, and a rewrite would damage it. Change it with a command that keeps its encoding, or remove it first if all of it should go.`,
  )
}

function assertKnown(member: MemberSpec, file: string, path: string, stats: Stats): void {
  if (changedSinceSeen(member, path, stats))
    throw new Error(`${file} has changed since you read it, so it was not replaced. Read it again.`)
  const lines = linesSeen(member, path) ?? Infinity
  if (lines < Infinity)
    throw new Error(
      `You have read only part of ${file}, and a Write would erase the rest. Use Edit, or first read on from offset ${lines + 1}.`,
    )
}
