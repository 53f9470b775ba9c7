import { spawn, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export const BIN = join(import.meta.dirname, '../dist/swarm.js')
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-bench-')))
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }))

/** A project in a folder that goes at exit, with a clean environment. */
export function scratchProject(files = {}) {
  const top = fs.mkdtempSync(`${scratch}/`)
  const dir = join(top, 'project')
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: top, SWARM_HOME: join(top, 'state'), TMUX_TMPDIR: top }
  const remove = () => fs.rmSync(top, { recursive: true, force: true })
  const write = (path, text) => {
    fs.mkdirSync(dirname(join(dir, path)), { recursive: true })
    fs.writeFileSync(join(dir, path), text)
  }
  fs.mkdirSync(dir)
  for (const [path, text] of Object.entries(files)) write(path, text)

  /** Runs Node to its end. `cpuMs` and `peakMb` are the process's own account of itself. */
  function node(args, more = {}) {
    const meter = join(import.meta.dirname, 'meter.cjs')
    const { status, stdout, stderr, output } = spawnSync(process.execPath, ['-r', meter, ...args], {
      cwd: dir,
      env: { ...env, ...more },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    })
    if (status !== 0) throw new Error(`${args.join(' ')} exited ${status}:\n${stderr}${stdout.slice(-2000)}`)
    return { stdout, stderr, ...JSON.parse(output[3]) }
  }

  /** The median wall time of a Node command, over that of a bare `node -e 0`, taken in turns. */
  function timesBareNode(args) {
    const wall = (words) => {
      const start = performance.now()
      if (spawnSync(process.execPath, words, { cwd: dir, env }).status !== 0)
        throw new Error(`${words.join(' ')} failed`)
      return performance.now() - start
    }
    const pairs = Array.from({ length: 15 }, () => [wall(args), wall(['-e', '0'])])
    return median(pairs.map(([ours]) => ours)) / median(pairs.map(([, bare]) => bare))
  }

  const start = (...args) =>
    spawn(process.execPath, [BIN, ...args], { cwd: dir, env, stdio: ['ignore', 'pipe', 'inherit'] })
  return { top, dir, env, write, remove, node, start, timesBareNode, swarm: (...args) => node([BIN, ...args]) }
}
