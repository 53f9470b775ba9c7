import { config, defineVerb, lazy, text } from '../../lib/verb/index.js'

export const nodeVerbs = [
  defineVerb({
    name: 'node',
    description: 'Run members for a team whose host is on another machine',
    options: {
      config,
      name: text("What `swarm status` calls it. Default: this machine's name"),
      capacity: { type: 'number', default: 8, description: 'How many members it takes' },
    },
    run: lazy(async () => (await import('./node-verb.js')).node),
  }),
]
