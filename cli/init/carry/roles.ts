import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf } from '../../../core/index.js'
import { memberName, nameKey, slug } from '../../../core/shapes/names.js'
import { parseRole } from '../../../lib/front-matter/role.js'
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
      const { name: given } = (await parseRole(readSaved(`${dir}/${roleFile}`))).others
      const wanted = slug(typeof given === 'string' ? given : '') || slug(basename(file, '.md')) || 'member'
      const taken = [...TAKEN, ...roles.map(({ name }) => nameKey(name))]
      const start = memberName.safeParse(wanted).success ? wanted : 'member'
      let name = start
      for (let count = 2; taken.includes(name); count++) name = `${start}-${count}`
      roles.push({ name, roleFile })
    } catch (error) {
      leave(roleFile, messageOf(error))
    }
  }
}
