import fs from 'node:fs'
import type { System } from '../core/system.js'
import { createFetch } from './fetch.js'
import { identifyProcess } from './identify.js'
import { runProcess } from './run.js'

export const realSystem: System = {
  fs,
  env: process.env,
  fetch: createFetch(process.env),
  run: runProcess,
  identify: identifyProcess,
}
