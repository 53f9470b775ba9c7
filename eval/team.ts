// The config of every run. The model's host loads this file, so it imports no job.
import { defineConfig, type TeamConfig } from 'swarmup'
import { budget, modelAgent, permissionRules, sandbox } from 'swarmup/plugins'
import type { Settings, Shape } from './options.js'

export interface Setup extends Settings {
  shape: Shape
  scratch: string
  answers: string[]
}

const READ = ['Read', 'Glob', 'Grep']

const ROSTERS: Record<Shape, Pick<TeamConfig, 'lead' | 'members'>> = {
  solo: { lead: { role: 'You work alone. Do the job yourself, and run the tests.' } },
  team: {
    // A lead that could edit would often work alone, and both shapes would measure the same thing.
    lead: {
      role: 'You can not change files. Send the whole job to coder. When coder reports, ask reviewer to check the work, and pass any fault back to coder.',
      tools: READ,
    },
    members: [
      { name: 'coder', role: 'Make the change that you are asked for, run the tests, and report what you did.' },
      {
        name: 'reviewer',
        role: 'Read the change, run the tests, and report anything that the job asks for and the code does not do.',
        tools: [...READ, 'Bash'],
      },
    ],
  },
}

export function evalConfig(setup: Setup): TeamConfig {
  const { model, baseURL, contextWindow, maxOutputTokens, price, maxSteps, maxMinutes, maxCostUsd } = setup
  const key = process.env.EVAL_API_KEY ? { apiKey: process.env.EVAL_API_KEY } : {}
  return defineConfig({
    name: 'eval',
    mode: 'acceptEdits',
    model,
    contextWindow,
    maxOutputTokens,
    price,
    ...ROSTERS[setup.shape],
    plugins: [
      modelAgent({ providers: baseURL ? { [setup.provider]: { baseURL, ...key } } : {} }),
      permissionRules({
        allow: ['Bash(node:*)', 'Bash(npm test:*)', 'Bash(npm run:*)'],
        deny: setup.answers.map((folder) => `Read(${folder})`),
      }),
      budget({ maxSteps, maxMinutes, maxCostUsd, maxSpawns: 0 }),
      sandbox(),
    ],
  })
}
