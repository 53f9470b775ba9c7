#!/usr/bin/env node
import { isStandard, verbs } from './commands/index.js'
import { exit } from './exit.js'
import { runVerb } from './parse.js'

const words = process.argv.slice(2)
const [name] = words

try {
  if (!name || name.startsWith('-') || isStandard(name)) await runVerb(verbs, words)
  else await (await import('./plugin-command.js')).runPluginCommand(name, words.slice(1))
  await exit()
} catch (error) {
  await exit(error)
}
