import { config, defineVerb, json, lazy, text } from '../../lib/verb/index.js'

const name = { required: true } as const
const scope = { type: 'string', choices: ['personal', 'team'] } as const

export const memoryVerbs = [
  defineVerb({
    name: 'memory',
    description: "List the project's memory, or show, add or remove an entry",
    options: { config, json },
    run: lazy(async () => (await import('./memory-verbs.js')).list),
  }),
  defineVerb({
    name: 'memory list',
    description: 'List the entries',
    options: { config, json },
    run: lazy(async () => (await import('./memory-verbs.js')).list),
  }),
  defineVerb({
    name: 'memory show',
    description: 'Print an entry',
    positionals: { name },
    options: { scope, config, json },
    run: lazy(async () => (await import('./memory-verbs.js')).show),
  }),
  defineVerb({
    name: 'memory add',
    description: 'Write or replace an entry. Without text, read standard input',
    positionals: { name, text: { variadic: true } },
    options: {
      type: { type: 'string', choices: ['user', 'feedback', 'project', 'reference'], default: 'project' },
      description: text('Its line in the index. Default: the first line'),
      scope,
      config,
    },
    run: lazy(async () => (await import('./memory-verbs.js')).add),
  }),
  defineVerb({
    name: 'memory remove',
    description: 'Remove an entry',
    positionals: { name },
    options: { scope, config },
    run: lazy(async () => (await import('./memory-verbs.js')).remove),
  }),
]
