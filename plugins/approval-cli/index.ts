import type { Plugin } from '../../core/index.js'
import { createFeed } from './feed.js'

export { colorCode, feedItem } from './feed.js'

/** Shows the team's progress as lines, and on a terminal takes messages and answers. */
export const approvalCli = (): Plugin => ({
  name: 'approval-cli',
  apply(swarm) {
    const { ui } = swarm.options
    if (ui === 'none') return
    const lineOf = createFeed(process.stdout.isTTY && process.stdout.hasColors())
    let show = (text: string): void => void process.stdout.write(`${text}\n`)
    swarm.hooks.onEvent.tap('approval-cli', (event) => {
      const line = lineOf(event)
      if (line) show(line)
    })
    if (ui !== 'terminal') return
    swarm.hooks.onStart.tap('approval-cli', async (team) => {
      show = (await import('./prompt.js')).openPrompt(swarm, team)
    })
  },
})
