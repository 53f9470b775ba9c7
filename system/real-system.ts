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

/** The real system, but for the parts that are given. */
export function systemWith(given: Partial<System>): System {
  const {
    fs = realSystem.fs,
    env = realSystem.env,
    fetch = createFetch(env),
    run = realSystem.run,
    identify = realSystem.identify,
  } = given
  return { fs, env, fetch, run, identify }
}

export const isVirtual = (system: System): boolean => system.fs.readFileSync !== fs.readFileSync
