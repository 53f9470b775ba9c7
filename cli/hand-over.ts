import { relative } from 'node:path'
import { SwarmError, type Team } from '../core/index.js'
import { changedFiles, readConfigFiles } from '../lib/config-changes.js'
import { background } from '../lib/services/background.js'

/**
 * A shell waits for its foreground process to exit, so only another process can carry the run on.
 * Returns the way to learn whether the user has asked for that.
 */
export function offerHandOver(team: Team): () => boolean {
  const { fs } = team.system
  const loaded = readConfigFiles(fs, team.options.configFiles)
  let isWanted = false
  team.provide(background, {
    handOver() {
      const changed = changedFiles(fs, loaded).map((path) => relative(team.paths.root, path))
      if (changed.length > 0)
        throw new SwarmError(
          'CONFIG',
          `${changed.join(', ')} has changed. To run with that: /quit, \`swarm up --detach\`.`,
        )
      isWanted = true
      team.end('stopped')
    },
  })
  return () => isWanted
}
