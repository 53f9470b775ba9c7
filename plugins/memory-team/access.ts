import type { Swarm } from '../../core/index.js'
import { landedFolder } from '../../lib/services/landed.js'
import type { Folder } from './folder.js'
import { withLock } from './lock.js'

/** Where a scope's files are read and changed. */
export interface Access {
  read(folder: Folder): Promise<Folder>
  /** `edit` gets the folder to write, and the folder as it is read. */
  change(
    folder: Folder,
    by: string,
    subject: string,
    edit: (target: Folder, seen: Folder) => Promise<void>,
  ): Promise<void>
}

export const inPlace = (swarm: Swarm): Access => ({
  read: async (folder) => folder,
  change: (folder, _by, _subject, edit) => withLock(swarm, folder.dir, () => edit(folder, folder)),
})

/** In a team with worktrees, what members write to a team folder in the repo lands, as their other work does. */
export function withTheWork(swarm: Swarm): Access {
  const landedOf = async ({ scope, dir }: Folder) => (scope === 'team' ? swarm.use(landedFolder)?.(dir) : undefined)
  return {
    read: async (folder) => ({ ...folder, dir: (await (await landedOf(folder))?.read()) ?? folder.dir }),
    async change(folder, by, subject, edit) {
      const landed = await landedOf(folder)
      if (!landed) return inPlace(swarm).change(folder, by, subject, edit)
      await landed.change(by, subject, async (dir) => edit({ ...folder, dir }, { ...folder, dir: await landed.read() }))
    },
  }
}
