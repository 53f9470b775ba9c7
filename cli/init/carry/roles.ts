import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf } from '../../../core/index.js'
import { memberName, nameKey, slug } from '../../../core/shapes/names.js'
import { readFrontMatter } from '../../../lib/front-matter/index.js'
import type { Survey } from './index.js'
import { readSaved } from './saved-file.js'

export const ROLES = '.claude/agents'
/** The members that the template has already. */
const TAKEN = ['researcher', 'coder', 'coder-2']

export interface Role {
  name: string
  roleFile: string
}

export async function offerRoles({ dir, carried: { roles }, leave }: Survey): Promise<void> {
  const files = readdirSync(`${dir}/${ROLES}`).filter((name) => /^[^.].*\.md$/s.test(name) && name !== 'README.md')
  for (const file of files.sort()) {
    const roleFile = `${ROLES}/${file}`
    try {
      const text = readSaved(`${dir}/${roleFile}`)
      const front = await readFrontMatter(text)
      if (!front && /^\s*---/.test(text)) throw new Error('Its front matter is never closed.')
      if (front && !front.fields) throw new Error('Its front matter is not valid YAML.')
      if (!(front?.body ?? text).trim()) throw new Error('It holds no instructions.')
      const given = front?.fields?.name
      const wanted = slug(typeof given === 'string' ? given : '') || slug(basename(file, '.md')) || 'member'
      const taken = [...TAKEN, ...roles.map(({ name }) => nameKey(name))]
      let name = memberName.safeParse(wanted).success ? wanted : 'member'
      for (let count = 2, start = name; taken.includes(name); count++) name = `${start}-${count}`
      roles.push({ name, roleFile })
    } catch (error) {
      leave(roleFile, messageOf(error))
    }
  }
}
