import { config, defineVerb, flag, json, lazy, text } from '../../lib/verb/index.js'

const MODES = ['plan', 'readOnly', 'default', 'acceptEdits', 'bypassPermissions'] as const

export const policyVerbs = [
  defineVerb({ name: 'policy', description: 'Try the rules: check, replay, suggest, always', options: {} }),
  defineVerb({
    name: 'policy check',
    description: 'Say what the config would decide, and why. Nothing runs',
    positionals: {
      tool: { required: true },
      arg: { description: 'The command, path or URL; for other tools, the input as JSON' },
    },
    options: {
      as: text('The member that calls. Default: the lead'),
      mode: { type: 'string', choices: MODES },
      unsandboxed: { type: 'boolean', description: 'The Bash call asks to leave the sandbox' },
      config,
      json,
    },
    run: lazy(async () => (await import('./policy.js')).check),
  }),
  defineVerb({
    name: 'policy replay',
    description: "List the past decisions that today's config changes",
    options: { log: text("An audit log. Default: the team's"), strict: flag('Exit 1 if any changes'), config, json },
    run: lazy(async () => (await import('./policy.js')).replay),
  }),
]
