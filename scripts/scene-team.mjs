// The team of scene.mjs, which copies this file into a project as its config.
import { approvalWeb, permissionRules, taskList } from 'swarmup/plugins'
import { after, call, say, scriptedModel, together } from 'swarmup/testing'

const AREAS = [
  'invoices',
  'refunds',
  'tax-rates',
  'subscriptions',
  'coupons',
  'payouts',
  'statements',
  'webhooks',
  'exports',
]
const JOBS = ['integration-test-writer', 'api-contract-reviewer', 'documentation-editor', 'load-test-runner', 'auditor']
const price = { input: 300, output: 1500 }
const bash = (command) => call('Bash', { command })
const claim = (id) => call('TaskClaim', { id })
const complete = (id, note) => call('TaskUpdate', { id, status: 'completed', note })

const MIGRATION = `psql "$BILLING_DATABASE_URL" --set ON_ERROR_STOP=1 --single-transaction <<'SQL'
ALTER TABLE invoice_lines ADD COLUMN amount_cents bigint;
UPDATE invoice_lines
   SET amount_cents = round(amount * 100)
 WHERE amount_cents IS NULL;
ALTER TABLE invoice_lines ALTER COLUMN amount_cents SET NOT NULL;
CREATE INDEX invoice_lines_by_invoice ON invoice_lines (invoice_id) INCLUDE (amount_cents);
SELECT invoice_id, sum(amount_cents) - round(sum(amount) * 100) AS drift
  FROM invoice_lines
 GROUP BY invoice_id
HAVING sum(amount_cents) <> round(sum(amount) * 100);
SQL`

const PLAN = `# Roll out integer cents

Each area writes **both** columns for a week, and then reads \`amount_cents\` alone.

| Stage | Reads | Writes |
|---|---|---|
| 1 | dollars | both |
| 2 | cents | both |
| 3 | cents | cents |
${AREAS.map(
  (area) => `
## Convert ${area}

1. Add \`amount_cents\` to \`${area}\`, and fill it in batches of 10,000 rows.
2. Write both columns from \`src/billing/${area}.js\`.
3. Compare the two every night, and stop on any drift.

\`\`\`sql
SELECT count(*)
  FROM "${area}"
 WHERE amount_cents <> round(amount * 100);
\`\`\`

### Risks

- A replica that lags may serve a row with no cents.
- Rounding half up differs from the ledger, which rounds half to even.

### Going back

- Turn the flag \`cents.${area}\` off.
- Leave the column: nothing else reads it.

> The old column goes only after a full billing cycle.`,
).join('\n')}`

const REPORT = `## Totals and refunds now use integer cents

\`toCents()\` is the one place that rounds. Two tasks landed.
${AREAS.map(
  (area) => `
### What is left in ${area}

- It still stores dollars in \`${area}.amount\`, and converts them when it reads them.
- Its public API is unchanged, so no client needs a release.
- It needs a backfill before the old column can go, and that should run outside billing hours.`,
).join('\n')}

## DO NOT MERGE YET

\`node scripts/check-ledger.js\` fails: invoice 2291 is one cent off, and the cause is not known.`

const LANDED = [
  { subject: 'Add toCents(), and total invoices in integer cents', owner: 'money-library-builder' },
  { subject: 'Round partial refunds to a whole cent', owner: 'refund-service-builder', blockedBy: ['1'] },
]
const OPEN = [
  {
    subject: 'Backfill amount_cents in the invoice_lines table',
    owner: 'database-migration-builder',
    blockedBy: ['1'],
  },
  ...AREAS.flatMap((area, n) => [
    { subject: `Read and write ${area} in cents, behind a flag`, blockedBy: [n % 3 === 2 ? `${3 * n + 1}` : '3'] },
    { subject: `Test ${area} against last quarter's ledger`, blockedBy: [`${3 * n + 4}`, '2'] },
    { subject: `Drop the dollar column from ${area}`, blockedBy: [`${3 * n + 5}`] },
  ]),
]

const builders = {
  'money-library-builder': [
    claim('1'),
    call('Read', { file_path: 'src/billing/total.js' }),
    call('Write', {
      file_path: 'src/billing/cents.js',
      content: 'export const toCents = (dollars) => Math.round(dollars * 100)\n',
    }),
    call('Edit', {
      file_path: 'src/billing/total.js',
      old_string: 'export const total = (items) =>\n  items.reduce((sum, item) => sum + item.price, 0)',
      new_string:
        "import { toCents } from './cents.js'\n\nexport const total = (items) =>\n  items.reduce((sum, item) => sum + toCents(item.price), 0)",
    }),
    complete('1', 'Each line is rounded before the sum, as the ledger does.'),
    say('Totals are in cents. `toCents()` is the **only** place that rounds.'),
  ],
  'refund-service-builder': [
    claim('2'),
    call('Read', { file_path: 'src/billing/refund.js' }),
    call('Edit', {
      file_path: 'src/billing/refund.js',
      old_string: 'invoice.total * share',
      new_string: 'Math.floor(invoice.total * share)',
    }),
    bash(
      'node scripts/check-ledger.js --from 2024-01-01 --to 2024-03-31 --currency USD --include-refunds --reporter tap',
    ),
    complete('2', 'Refunds round down. The ledger check fails on invoice 2291.'),
    call('SendMessage', {
      to: 'team-lead',
      text: 'Refunds have landed, but `check-ledger.js` finds invoice 2291 **one cent off**.',
    }),
    say('Refunds are done.'),
  ],
}

const askers = {
  'database-migration-builder': [
    claim('3'),
    together(say('The backfill runs in one transaction, and lists any drift.'), bash(MIGRATION)),
  ],
  'rollout-planner': [after('Plan the rollout', call('SubmitPlan', { plan: PLAN, paths: ['src/billing/**'] }))],
  'dependency-upgrader': [
    after(
      'Add the money',
      bash(
        'npm install --save-exact dinero.js@2.0.0 @dinero.js/currencies@2.0.0 --workspace packages/billing --workspace packages/statements',
      ),
    ),
  ],
  'ledger-reconciliation-checker': [
    after('Reconcile', call('Grep', { pattern: 'toFixed|parseFloat', path: 'src' })),
    () => {
      throw new Error('The model refused the request: this key has reached its monthly spending limit.')
    },
  ],
}

const mail = (to, text) => after('one cent off', call('SendMessage', { to, text }))

export function team({ members, finishes }) {
  const scripts = finishes ? builders : { ...builders, ...askers }
  const lead = finishes
    ? [after('one cent off', say(REPORT))]
    : [
        mail('ledger-reconciliation-checker', 'Reconcile invoice 2291 with its lines.'),
        mail('rollout-planner', 'Plan the rollout, area by area.'),
        mail('dependency-upgrader', 'Add the money library to both packages.'),
        say('Two tasks have landed. The backfill is next, and **every other task** waits for it.'),
        after(
          'spending limit',
          say('The checker has failed, so invoice 2291 is still **unexplained**. Three requests wait for you.'),
        ),
      ]
  const busy = Object.keys(scripts).map((name) => ({
    name,
    ...(name !== 'dependency-upgrader' && { price }),
    ...(name.endsWith('builder') && { worktree: true, mode: 'acceptEdits' }),
    ...(name.endsWith('planner') && { planModeRequired: true }),
  }))
  const idle = JOBS.flatMap((job) => AREAS.map((area) => ({ name: `${area}-${job}`, price })))
  return {
    name: 'billing-cents',
    model: scriptedModel({ lead, ...scripts }),
    lead: { price },
    planReviewer: 'user',
    members: [...busy, ...idle.slice(0, Math.max(0, members - busy.length - 1))],
    plugins: [
      process.argv.includes('--stay') && approvalWeb(),
      permissionRules({ allow: ['Bash(node:*)'] }),
      taskList({ tasks: finishes ? LANDED : [...LANDED, ...OPEN] }),
    ],
  }
}
