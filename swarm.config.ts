// The team that `npm start` runs, on a scratch copy of examples/broken-cart.
import { defineConfig, type Plugin } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'
import { after, call, say, scriptedModel } from 'swarmup/testing'

const runTests = call('Bash', { command: 'node --test check.mjs' })

// Stands in for a language model, so that no key or network is needed. `--model provider/id` replaces it.
const model = scriptedModel({
  lead: [
    call('SendMessage', { to: 'researcher', text: 'The test in check.mjs fails. Find the cause.' }),
    after(
      'ignores the quantity',
      call('SendMessage', { to: 'coder', text: 'Make total() in cart.mjs count the quantity.' }),
    ),
    after('I was', runTests),
    ({ results }) =>
      say(
        /fail 0/.test(results.at(-1) ?? '')
          ? 'The cart counts quantities now, and its test passes.'
          : 'The test still fails.',
      ),
  ],
  researcher: [runTests, call('Read', { file_path: 'cart.mjs' }), say('total() in cart.mjs ignores the quantity.')],
  coder: [
    call('Edit', { file_path: 'cart.mjs', old_string: 'item.cents', new_string: 'item.cents * item.quantity' }),
    ({ results }) =>
      say(results.at(-1)?.startsWith('Edited') ? 'I was able to mend it.' : 'I was not allowed to edit it.'),
  ],
})

/** On a terminal, you approve the edit. With none, this plugin does. */
const demo: Plugin = {
  name: 'demo',
  apply(swarm) {
    swarm.hooks.onPermissionRequest.tap('demo', ({ access, workerName, paths, cwd }) => {
      const isTheFix = workerName === 'coder' && access === 'edit' && paths[0] === `${cwd}/cart.mjs`
      if (isTheFix && swarm.options.approvals === 'deny') return { behavior: 'allow' }
    })
    swarm.hooks.onRun.tap('demo', () => {
      if (swarm.config.model?.startsWith('scripted/'))
        swarm.emit({
          type: 'notice',
          level: 'info',
          text: 'The model is scripted. Tools, mail and approvals are real.',
        })
    })
  },
}

export default defineConfig({
  name: 'demo',
  model,
  lead: { role: 'Split the goal, and check the result yourself.' },
  members: [
    { name: 'researcher', role: 'Find causes in the code.', mode: 'readOnly' },
    { name: 'coder', role: 'Fix them.' },
  ],
  plugins: [permissionRules({ allow: ['Bash(node --test check.mjs)'] }), demo],
})
