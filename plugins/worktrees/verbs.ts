import { defineVerb, flag, lazy, text } from '../../lib/verb/index.js'

export const worktreeVerbs = [
  defineVerb({
    name: 'diff',
    description: 'Show the landed work that you have not merged, or what a member has not landed',
    positionals: { name: {} },
    options: {
      stat: { type: 'boolean', description: 'List the files, and how much each has changed' },
      task: { type: 'string', description: 'Show what the task or landing with this id changed, merged or not' },
    },
    run: lazy(async () => (await import('./verbs/diff.js')).diff),
  }),
  defineVerb({
    name: 'merge',
    description: 'Merge the landed work into your branch',
    options: {
      squash: flag('Make one commit, in your name'),
      'per-task': flag('Make one commit for each task, in your name'),
      branch: text('Put the work on this new branch, and leave your checkout alone'),
      message: { ...text('The message of the --squash commit. Default: from the goal or the tasks'), alias: 'm' },
    },
    run: lazy(async () => (await import('./verbs/merge.js')).merge),
  }),
  defineVerb({
    name: 'clean',
    description: 'Remove the worktrees, branches and saved output whose work you have',
    options: { dryRun: flag('Only list what would go and what would stay') },
    run: lazy(async () => (await import('./verbs/clean/index.js')).clean),
  }),
  defineVerb({
    name: 'undo',
    description: 'Take one landing out of the landed work, and keep the others',
    positionals: { task: { required: true, description: "A task's id, or a landing's id or commit" } },
    options: { config: { type: 'string', description: 'The config of a stopped team, if it is not swarm.config.ts' } },
    run: lazy(async () => (await import('./verbs/undo.js')).undo),
  }),
]
