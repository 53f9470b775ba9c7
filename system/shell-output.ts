import { execFile } from 'node:child_process'

/** What a short script of our own prints, which is nothing if it can't be run. */
export const shellOutput = (script: string, env: Record<string, string> = {}): Promise<string> =>
  new Promise<string>((resolve) =>
    execFile('/bin/sh', ['-c', script], { cwd: '/', env }, (_, out) => resolve(out)),
  ).catch(() => '')
