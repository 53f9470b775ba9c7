import { defineVerb, flag, json, lazy, text } from '../../lib/verb/index.js'

const required = { required: true } as const
const words = { variadic: true } as const

/** The verbs that read or steer a team from another terminal. None executes the config. */
export const steeringVerbs = [
  defineVerb({
    name: 'status',
    description: 'Show the members, and what each has spent',
    options: { json },
    run: lazy(async () => (await import('./status.js')).status),
  }),
  defineVerb({
    name: 'logs',
    description: 'Show what one member, or all, read, said and did',
    positionals: { name: {} },
    options: {
      json,
      follow: { ...flag('Go on until the team ends'), alias: 'f' },
      tail: { ...text('Start with the last N entries'), alias: 'n' },
      since: text('Start at a length ago (2h), a time (22:30) or a date (yesterday, 2026-03-14)'),
    },
    run: lazy(async () => (await import('./logs.js')).logs),
  }),
  defineVerb({
    name: 'send',
    description: 'Write to a member, or to "all"',
    positionals: { name: required, text: words },
    options: {},
    run: lazy(async () => (await import('./steer.js')).send),
  }),
  defineVerb({
    name: 'approvals',
    description: 'Show the requests that wait for you',
    options: { json },
    run: lazy(async () => (await import('./approvals.js')).approvals),
  }),
  defineVerb({
    name: 'approve',
    description: 'Approve a request',
    positionals: { id: required },
    options: {
      always: flag('Also allow exactly this call from now on'),
      similar: flag('Also allow the same program and verb with other arguments'),
      rule: text('Also add this rule, such as "Bash(npm run lint:*)"'),
      for: text('End the grant after this time, such as 30m, 8h or 7d'),
    },
    run: lazy(async () => (await import('./approvals.js')).approve),
  }),
  defineVerb({
    name: 'reject',
    description: 'Reject a request',
    positionals: { id: required },
    options: { reason: text('What the member is told') },
    run: lazy(async () => (await import('./approvals.js')).reject),
  }),
  defineVerb({
    name: 'audit',
    description: 'List every decision, and who made it',
    options: {
      member: text("Only this member's entries"),
      decision: {
        ...text('Only entries of this sort'),
        choices: ['allow', 'deny', 'answer', 'mode', 'grant', 'revocation'],
      },
      since: text('Start at a length ago (2h), a time (22:30) or a date (yesterday, 2026-03-14)'),
      until: text('End before such a moment'),
      verify: flag('Check the chain of hashes, and exit 1 if it is broken'),
      expect: text('With --verify: the last hash, from a result or a report'),
      json,
    },
    run: lazy(async () => (await import('./audit.js')).audit),
  }),
  defineVerb({
    name: 'spawn',
    description: 'Add a teammate, or start a stopped one again',
    positionals: { name: required, prompt: words },
    options: {
      role: text('Standing instructions'),
      model: text('provider/id'),
      mode: text('What it may do without asking'),
      backend: text('Where it runs'),
      worktree: flag('Give it its own git worktree'),
      plan: flag('It changes nothing until its plan is approved'),
    },
    run: lazy(async () => (await import('./steer.js')).spawn),
  }),
  defineVerb({
    name: 'interrupt',
    description: "End a member's turn",
    positionals: { name: required },
    options: {},
    run: lazy(async () => (await import('./steer.js')).interrupt),
  }),
  defineVerb({
    name: 'stop',
    description: 'Stop a teammate',
    positionals: { name: required },
    options: {},
    run: lazy(async () => (await import('./steer.js')).stop),
  }),
  defineVerb({
    name: 'mode',
    description: 'Change what a member may do without asking',
    positionals: { name: required, mode: required },
    options: {},
    run: lazy(async () => (await import('./steer.js')).mode),
  }),
  defineVerb({
    name: 'down',
    description: 'Stop the team, and keep its state',
    options: {},
    run: lazy(async () => (await import('./down.js')).down),
  }),
  defineVerb({
    name: 'delete',
    description: 'Remove a stopped team. Memory and worktrees stay',
    options: {},
    run: lazy(async () => (await import('./down.js')).deleteTeam),
  }),
]
