import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Plugin } from 'swarmup'
import { paneBackend } from 'swarmup/plugins'

const wezterm = async (...args: string[]): Promise<string> =>
  (await promisify(execFile)('wezterm', ['cli', ...args])).stdout.trim()

export const weztermBackend = (): Plugin =>
  paneBackend({
    name: 'wezterm',
    isCurrent: () => process.env.WEZTERM_PANE !== undefined,
    check: async () => void (await wezterm('list')),
    async open({ argv }) {
      const id = await wezterm('split-pane', '--right', '--', ...argv)
      // The pane closes by itself when its worker ends, so it may be gone already.
      return { close: async () => void (await wezterm('kill-pane', '--pane-id', id).catch(() => {})) }
    },
  })
