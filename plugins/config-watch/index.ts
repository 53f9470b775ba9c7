import type { FileSystem, Plugin } from '../../core/index.js'
import {
  changedFiles,
  changeNotice,
  CONFIG_FILES,
  configFile,
  readConfigFiles,
  type ConfigFile,
} from '../../lib/config-changes.js'

const NAME = 'config-watch'
// Polling by path outlives an editor's rename, and works on mounts that send no events.
const LOOK_EVERY_MS = 500

function stampOf(fs: FileSystem, path: string): string {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`
  } catch {
    return 'unreadable'
  }
}

/** Tells the user when the config on disk is no longer the one that the team runs by. */
export const configWatch = (): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { fs } = swarm.system
    let atStart: ConfigFile[] = []
    let wasChanged = false
    let hasTold = false
    let last = { stamp: '', changed: [] as string[] }

    function look(): void {
      // With its packages a config may have hundreds of files, so they are read only when one was touched.
      const stamp = atStart.map(({ path }) => stampOf(fs, path)).join()
      if (stamp !== last.stamp) last = { stamp, changed: changedFiles(fs, atStart) }
      const { changed } = last
      const isChanged = changed.length > 0
      // In the middle of a save a file may be missing or empty, so only two looks that agree count.
      const isSettled = isChanged === wasChanged
      wasChanged = isChanged
      if (!isSettled) return
      if (isChanged && !hasTold)
        swarm.emit({ type: 'notice', level: 'warning', text: changeNotice(swarm.paths.root, changed) })
      hasTold = isChanged
    }

    swarm.hooks.onStart.tap({ name: NAME, order: 'pre' }, ({ onClose }) => {
      atStart = readConfigFiles(fs, swarm.options.configFiles)
      const store = swarm.store(CONFIG_FILES, configFile)
      if (atStart.length > 0 || [...store.read()].length > 0) store.replace(atStart)
      if (atStart.length === 0) return
      const timer = setInterval(look, LOOK_EVERY_MS).unref()
      onClose(() => clearInterval(timer))
    })
    swarm.status.add('Config', (member) => {
      const changed = member ? [] : changedFiles(fs, atStart)
      return changed.length > 0 ? { text: changeNotice(swarm.paths.root, changed), data: { changed } } : undefined
    })
  },
})
