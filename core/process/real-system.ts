import fs from 'node:fs'
import type { System } from '../system.js'
import { identifyProcess } from './identify.js'
import { runProcess } from './run.js'

export const realSystem: System = {
  fs,
  env: process.env,
  fetch: (url, init) => fetch(url, init),
  run: runProcess,
  identify: identifyProcess,
}
