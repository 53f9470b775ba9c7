import { defineVerb, flag, lazy } from '../../lib/verb/index.js'

export const terminalVerbs = [
  defineVerb({
    name: 'attach',
    description: 'Watch and steer a running team',
    options: { panes: flag('Show its tmux panes instead') },
    run: lazy(async () => (await import('./attach-verb.js')).attach),
  }),
]
