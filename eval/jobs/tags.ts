import { PACKAGE, testFile, type Job } from '../job.js'

export const tags: Job = {
  name: 'tags',
  goal: 'Add tags to the todo service. A POST may give `tags`, a list of strings. The todo keeps them as `tags`, in lower case, in order, with no repeats; with none given it has an empty list. Any other `tags` gets status 400 and the error "tags must be a list of strings". A GET with `query.tag` lists only the todos that have that tag, whatever its case. formatTodo shows tags after the title: "1. Buy milk #home #food".',
  files: {
    'package.json': PACKAGE,
    'src/store.js': `export function createStore() {
  const todos = []
  return {
    add(title) {
      todos.push({ id: todos.length + 1, title })
      return todos.at(-1)
    },
    list: () => [...todos],
  }
}
`,
    'src/validate.js': `/** What is wrong with a new todo, or null. */
export function problemWith(body) {
  if (typeof body.title !== 'string' || !body.title.trim()) return 'title is required'
  return null
}
`,
    'src/routes.js': `import { problemWith } from './validate.js'

export function handle(store, { method, body = {}, query = {} }) {
  if (method === 'GET') return { status: 200, body: store.list() }
  if (method !== 'POST') return { status: 405 }
  const problem = problemWith(body)
  if (problem) return { status: 400, body: { error: problem } }
  return { status: 201, body: store.add(body.title) }
}
`,
    'src/format.js': `export function formatTodo(todo) {
  return todo.id + '. ' + todo.title
}
`,
    'test/tags.test.js': testFile(
      `import { handle } from '../src/routes.js'
import { createStore } from '../src/store.js'`,
      `test('a todo keeps its tags', () => {
  const { body } = handle(createStore(), { method: 'POST', body: { title: 'Buy milk', tags: ['home'] } })
  assert.deepEqual(body, { id: 1, title: 'Buy milk', tags: ['home'] })
})`,
    ),
  },
  solution: {
    'src/store.js': `export function createStore() {
  const todos = []
  return {
    add(title, tags = []) {
      todos.push({ id: todos.length + 1, title, tags: [...new Set(tags.map((tag) => tag.toLowerCase()))] })
      return todos.at(-1)
    },
    list: (tag) => todos.filter(({ tags }) => !tag || tags.includes(tag.toLowerCase())),
  }
}
`,
    'src/validate.js': `/** What is wrong with a new todo, or null. */
export function problemWith(body) {
  if (typeof body.title !== 'string' || !body.title.trim()) return 'title is required'
  const { tags = [] } = body
  if (!Array.isArray(tags) || tags.some((tag) => typeof tag !== 'string')) return 'tags must be a list of strings'
  return null
}
`,
    'src/routes.js': `import { problemWith } from './validate.js'

export function handle(store, { method, body = {}, query = {} }) {
  if (method === 'GET') return { status: 200, body: store.list(query.tag) }
  if (method !== 'POST') return { status: 405 }
  const problem = problemWith(body)
  if (problem) return { status: 400, body: { error: problem } }
  return { status: 201, body: store.add(body.title, body.tags) }
}
`,
    'src/format.js': `export function formatTodo(todo) {
  return todo.id + '. ' + todo.title + todo.tags.map((tag) => ' #' + tag).join('')
}
`,
  },
  modules: { api: 'src/routes.js', db: 'src/store.js', format: 'src/format.js' },
  check: [
    [
      "api.handle(db.createStore(), { method: 'POST', body: { title: 'a', tags: ['Work', 'home', 'work'] } })",
      { status: 201, body: { id: 1, title: 'a', tags: ['work', 'home'] } },
    ],
    ["api.handle(db.createStore(), { method: 'POST', body: { title: 'a' } }).body.tags", []],
    [
      "api.handle(db.createStore(), { method: 'POST', body: { title: 'a', tags: 'home' } })",
      { status: 400, body: { error: 'tags must be a list of strings' } },
    ],
    [
      "api.handle(db.createStore(), { method: 'POST', body: { title: 'a', tags: [1] } })",
      { status: 400, body: { error: 'tags must be a list of strings' } },
    ],
    ["api.handle(db.createStore(), { method: 'POST', body: { tags: [] } }).status", 400],
    [
      "((store) => { for (const tag of ['home', 'work']) api.handle(store, { method: 'POST', body: { title: 'a', tags: [tag] } }); return [{ tag: 'WORK' }, {}].map((query) => api.handle(store, { method: 'GET', query }).body.map(({ id }) => id)) })(db.createStore())",
      [[2], [1, 2]],
    ],
    ["format.formatTodo({ id: 2, title: 'Call', tags: ['a', 'b'] })", '2. Call #a #b'],
    ["format.formatTodo({ id: 2, title: 'Call', tags: [] })", '2. Call'],
  ],
}
