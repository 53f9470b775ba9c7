import { backendContract } from 'swarmup/testing'
import { describe, test } from 'vitest'
import { needs } from './support/needs.js'

describe.for([
  ['in-process', []],
  ['tmux', ['tmux']],
])('%s', ([backend, programs]) => {
  for (const { name, run } of backendContract({ backend, sandbox: true }))
    test(name, async (context) => {
      needs(context, 'git', ...programs, ...(name.includes('sandbox') ? ['bwrap', 'socat', 'rg', 'curl'] : []))
      await run()
    })
})
