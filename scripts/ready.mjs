// Lets `npm start`, `npm test` and `npm run bench` work on a fresh clone: installs if need be, then builds.
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

function npm(...args) {
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2] })
  if (status !== 0) process.exit(status ?? 1)
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json'))
  npm('ci', '--ignore-scripts', '--include=dev')
npm('run', '--silent', 'build')
