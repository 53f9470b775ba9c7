// The process in a pane.
import { dirname } from 'node:path'
import { runWorker } from '../lib/pane/worker.js'
import { exit } from './exit.js'
import { loadTeam } from './load-team.js'

await runWorker(process.argv[2] ?? '', ({ team, config, home }) => {
  process.chdir(dirname(config))
  return loadTeam({ file: config, home, overrides: { name: team } })
}).then(() => exit(), exit)
