import * as z from 'zod'
import { SwarmError, type MemberSpec, type Plugin, type Swarm } from '../../core/index.js'
import { changedFiles, changeNotice, readConfigFiles, withoutDotenv, type ConfigFile } from '../config-changes.js'
import { makeSocketFolder, removeSocketFolder } from '../socket/folder.js'
import { startPane } from './start.js'
import { createViews } from './view.js'

/** A terminal that can open panes. The worker, its channel, and noticing its end are done for it. */
export interface Terminal {
  /** What `backend` says in a config. */
  name: string
  /** Throw, with the fix, if it can't work here. */
  check?(): void | Promise<void>
  /** Whether the user is in it, for `backend: 'auto'`. */
  isCurrent?(): boolean
  /** Runs `argv`, which is `/bin/sh` and a path, in a new pane. It needs no folder or environment. Calls come one at a time. */
  open(pane: { member: MemberSpec; argv: string[] }): Pane | Promise<Pane>
}

export interface Pane {
  /** Called once the worker has ended, by when the pane may be gone. */
  close(): void | Promise<void>
}

/** Runs members as processes of their own, each in a pane of a terminal. */
export const paneBackend = (terminal: Terminal): Plugin => ({
  name: `backend-${terminal.name}`,
  apply: (swarm) => addPaneBackend(swarm, terminal),
})

function addPaneBackend(swarm: Swarm, terminal: Terminal): void {
  const { fs } = swarm.system
  const { configFiles, policyFiles = [] } = swarm.options
  let hostConfig: ConfigFile[] = []
  const views = createViews(swarm)
  // A killed host leaves its panes' folders, so the next one removes them.
  const folders = swarm.store('pane-folders', z.string(), swarm.paths.team)
  swarm.hooks.onStart.tap('backend-pane', () => {
    // A worker gets the host's variables, so a `.env` may change.
    hostConfig = readConfigFiles(fs, withoutDotenv(configFiles))
    const stale = [...folders.read()]
    for (const folder of stale) removeSocketFolder(folder)
    if (stale.length > 0) folders.replace([])
  })
  let last: Promise<unknown> = Promise.resolve()
  const inOrder = <T>(job: () => T | Promise<T>): Promise<T> => {
    const result = last.then(job)
    last = result.catch(() => {})
    return result
  }
  const open: Terminal['open'] = async (request) => {
    const pane = await inOrder(() => terminal.open(request))
    return { close: () => inOrder(() => pane.close()) }
  }
  const hasConfigFile = configFiles.some((file) => !policyFiles.includes(file))
  swarm.backends.add({
    name: terminal.name,
    isCurrent: () => hasConfigFile && (terminal.isCurrent?.() ?? false),
    async check() {
      if (!hasConfigFile)
        throw new SwarmError(
          'CONFIG',
          `A worker in a ${terminal.name} pane loads the config file, and this team has none. Use \`swarm up\`, or the in-process backend.`,
        )
      await terminal.check?.()
    },
    start(member, signal) {
      // The host would judge its commands as if they ran in a sandbox that the worker may no longer have.
      const changed = changedFiles(fs, hostConfig)
      if (changed.length > 0)
        throw new SwarmError(
          'CONFIG',
          `A pane would load another config than the host's. ${changeNotice(swarm.paths.root, changed)}`,
        )
      const folder = makeSocketFolder()
      folders.append(folder)
      return startPane({ swarm, member, signal, open, views, folder })
    },
  })
}
