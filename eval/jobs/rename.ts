import { PACKAGE, testFile, type Job } from '../job.js'

export const rename: Job = {
  name: 'rename',
  goal: "Rename the `mail` field of a user to `email`, in all the code under src/, the CSV export's column included. The notification channel that is called 'mail' is something else, and keeps its name.",
  files: {
    'package.json': PACKAGE,
    'src/user.js': `export function createUser(name, mail) {
  return { name, mail: mail.trim().toLowerCase() }
}
`,
    'src/directory.js': `export function findByAddress(users, address) {
  return users.find(({ mail }) => mail === address.toLowerCase()) ?? null
}
`,
    'src/export.js': `const COLUMNS = ['name', 'mail']

export function toCsv(users) {
  return [COLUMNS, ...users.map((user) => COLUMNS.map((column) => user[column]))].join('\\n')
}
`,
    'src/notify.js': `export function welcome(user) {
  return { channel: 'mail', to: user.mail, text: 'Welcome, ' + user.name }
}
`,
    'test/rename.test.js': testFile(
      `import { createUser } from '../src/user.js'`,
      `test('a user has an email', () => {
  assert.deepEqual(createUser('Jo', 'JO@example.com'), { name: 'Jo', email: 'jo@example.com' })
})`,
    ),
  },
  solution: {
    'src/user.js': `export function createUser(name, email) {
  return { name, email: email.trim().toLowerCase() }
}
`,
    'src/directory.js': `export function findByAddress(users, address) {
  return users.find(({ email }) => email === address.toLowerCase()) ?? null
}
`,
    'src/export.js': `const COLUMNS = ['name', 'email']

export function toCsv(users) {
  return [COLUMNS, ...users.map((user) => COLUMNS.map((column) => user[column]))].join('\\n')
}
`,
    'src/notify.js': `export function welcome(user) {
  return { channel: 'mail', to: user.email, text: 'Welcome, ' + user.name }
}
`,
  },
  modules: { user: 'src/user.js', directory: 'src/directory.js', csv: 'src/export.js', notify: 'src/notify.js' },
  check: [
    ["user.createUser('Jo', ' JO@example.com')", { name: 'Jo', email: 'jo@example.com' }],
    ["directory.findByAddress([{ name: 'Jo', email: 'jo@example.com' }], 'Jo@example.com')?.name", 'Jo'],
    ["csv.toCsv([{ name: 'Jo', email: 'jo@example.com' }])", 'name,email\nJo,jo@example.com'],
    [
      "notify.welcome({ name: 'Jo', email: 'jo@example.com' })",
      { channel: 'mail', to: 'jo@example.com', text: 'Welcome, Jo' },
    ],
  ],
}
