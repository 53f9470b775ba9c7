import type { Verb } from '../../core/index.js'
import { config, defineVerb, flag, json, lazy, text } from '../../lib/verb/index.js'
import { standardVerbs } from '../../plugins/standard-verbs.js'
import { firstWord } from '../parse.js'
import { policyVerbs } from './policy-verbs.js'
import { steeringVerbs } from './running.js'

/** Every verb that is known without the config. */
export const verbs: Verb[] = [
  defineVerb({
    name: 'init',
    description: 'Write a commented swarm.config.ts',
    options: { model: text('provider/id') },
    run: lazy(async () => (await import('./init.js')).init),
  }),
  defineVerb({
    name: 'up',
    description: 'Start or resume the team. The goal goes to the lead',
    positionals: { goal: { variadic: true } },
    options: {
      config,
      model: text("Replace the team's default model"),
      backend: text("Replace the team's default backend"),
      fresh: flag('Forget histories, mail and tasks first'),
      json: flag('Print one JSON event a line'),
      stay: flag('Go on when the team is quiet, until `swarm down`'),
      detach: flag('Stay, in the background'),
      check: text('A command that must pass on the result, once the team is quiet'),
      movedFrom: text("The project's former path, to take over the team that ran there"),
      reportStart: { type: 'boolean', hidden: true },
      approvals: {
        type: 'string',
        choices: ['ask', 'wait', 'deny'],
        description:
          'What to do with a call that needs a person. Default: wait with --stay or --detach, ask on a terminal, else deny',
      },
    },
    run: lazy(async () => (await import('./up.js')).up),
  }),
  ...steeringVerbs,
  ...policyVerbs,
  ...standardVerbs,
  defineVerb({
    name: 'doctor',
    description: 'Check the config, keys and programs',
    options: { config, json },
    run: lazy(async () => (await import('./doctor.js')).doctor),
  }),
]

export const isStandard = (word: string): boolean => ['help', 'completion', ...verbs.map(firstWord)].includes(word)
