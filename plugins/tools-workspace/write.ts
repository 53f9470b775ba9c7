import { dirname } from 'node:path'
import * as z from 'zod'
import type { FileSystem, Tool } from '../../core/index.js'
import { changedSinceSeen, filePath, noteSeen } from './file.js'

const input = z.object({ file_path: filePath, content: z.string() })

export const writeTool = (fs: FileSystem): Tool<z.infer<typeof input>> => ({
  name: 'Write',
  description: 'Create a file, and its folders, or replace one whole. For part of a file use Edit.',
  input,
  access: 'edit',
  side: 'runtime',
  paths: ({ file_path }) => [file_path],
  describe: ({ file_path }) => `Write ${file_path}`,
  run({ file_path, content }, { member, paths: [path = ''] }) {
    const old = fs.statSync(path, { throwIfNoEntry: false })
    if (old && !old.isFile()) throw new Error(`${path} is not a regular file.`)
    if (old && changedSinceSeen(member, path, old))
      throw new Error(`${file_path} has changed since you read it, so it was not replaced. Read it again.`)
    fs.mkdirSync(dirname(path), { recursive: true })
    fs.writeFileSync(path, content)
    noteSeen(member, path, fs.statSync(path))
    return `${old ? 'Replaced' : 'Created'} ${file_path}.`
  },
})
