import { scratchProject } from '../bench/scratch.mjs'

/** A small team that comes to rest on one request. Only the model is scripted. */
export const sceneProject = (idleMembers) =>
  scratchProject({
    'cart.js': 'export const total = (items) =>\n  sum(items.map((item) => item.price))\n',
    'swarm.config.ts': `import { approvalWeb, permissionRules, taskList } from 'swarmup/plugins'
import { after, call, say, scriptedModel, together } from 'swarmup/testing'
const price = { input: 300, output: 1500 }
export default {
  name: 'cart-fix',
  model: scriptedModel({
    lead: [together(say('The researcher finds the cause first.'), call('SendMessage', { to: 'researcher', text: 'Why is the total wrong?' })), say('Waiting for the cause.'), say('The cause is known. The fix is next.')],
    researcher: [after('Why is', call('Read', { file_path: 'cart.js' })), call('TaskUpdate', { id: '1', status: 'completed' }),
      call('SendMessage', { to: 'coder', text: 'total() in cart.js ignores the quantity.' }), say('')],
    coder: [after('ignores', call('Read', { file_path: 'cart.js' })), call('SendMessage', { to: 'tester', text: 'A fix is coming. Start the checks.' }),
      call('Edit', { file_path: 'cart.js', old_string: 'item.price', new_string: 'item.price * item.quantity' })],
    tester: [after('Start the checks', call('Bash', { command: 'node --watch cart.js' }))],
  }),
  lead: { price },
  members: ['researcher', 'coder', 'tester', ...Array.from({ length: ${idleMembers} }, (_, n) => '担当-' + n)].map((name) => ({ name, price })),
  plugins: [process.argv.includes('--stay') && approvalWeb(), permissionRules({ allow: ['Bash(node:*)'] }), taskList({ tasks: [
    { subject: 'Find the cause', owner: 'researcher' }, { subject: 'Fix it', owner: 'coder', blockedBy: ['1'] }, { subject: 'Check it', owner: 'tester', blockedBy: ['2'] }] })],
}`,
  })
