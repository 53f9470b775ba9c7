import { join, resolve } from 'node:path'
import * as z from 'zod'
import { isInside, options, parseOptions, SwarmError, type Plugin, type Service } from '../../core/index.js'
import { inPlace, withTheWork } from './access.js'
import type { Folder } from './folder.js'
import { guardFolder } from './guard.js'
import { instructions } from './instructions.js'
import { createMemory, type Memory } from './memory.js'
import { addTools } from './tools.js'

const NAME = 'memory-team'
const schema = options({
  /** The folder of the team scope, relative to the project root. Default: beside the personal scope, outside the repo. */
  dir: z.string().min(1).optional(),
})

export const projectMemory: Service<Memory> = { name: 'memory-team/memory' }

/** Notes that outlive a team, in a personal scope and in a team scope that refuses secrets. */
export const teamMemory = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { fs } = swarm.system
    const { root, project } = swarm.paths
    const personal: Folder = { fs, dir: join(project, 'memory'), scope: 'personal', prefix: 'personal_' }
    const { dir = join(personal.dir, 'team') } = parseOptions('teamMemory', schema, given)
    const team: Folder = { fs, dir: resolve(root, dir), scope: 'team', prefix: 'shared_' }
    if (isInside(team.dir, root))
      throw new SwarmError(
        'CONFIG',
        `teamMemory: dir "${dir}" holds the whole project. Give memory a folder of its own, such as docs/memory.`,
      )
    const access = given.dir ? withTheWork(swarm) : inPlace(swarm)

    swarm.provide(projectMemory, createMemory(swarm, { team, personal }, inPlace(swarm)))
    addTools(swarm, createMemory(swarm, { team, personal }, access))
    swarm.instructions.add(async () => instructions([await access.read(team), personal]))
    swarm.hooks.onPermissionRequest.tap(NAME, guardFolder(swarm, team.dir))
  },
})
