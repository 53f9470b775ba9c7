import { config, defineVerb, json, lazy, text } from '../../lib/verb/index.js'

export const ruleVerbs = [
  defineVerb({
    name: 'policy always',
    description: 'List the rules that "always" added, or take one back',
    options: { revoke: text('The rule to take back'), config, json },
    run: lazy(async () => (await import('./always-verb.js')).always),
  }),
  defineVerb({
    name: 'policy suggest',
    description: 'Propose rules that would have saved past prompts',
    options: { config, json },
    run: lazy(async () => (await import('./suggest-verb.js')).suggest),
  }),
]
