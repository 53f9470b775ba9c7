import { defineVerb, json, lazy } from '../../lib/verb/index.js'

export const taskVerbs = [
  defineVerb({
    name: 'tasks',
    description: 'List the tasks',
    options: { json },
    run: lazy(async () => (await import('./list-verb.js')).tasks),
  }),
]
