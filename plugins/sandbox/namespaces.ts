// Linux, in the relay. An idle shell holds the sandbox open, and each command joins its namespaces with nsenter.
// So a command stays the member's own child, with its real pipes, process group and exit code.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { delimiter, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { NOT_PROXIED } from './host-ports.js'
import type { Entrance } from './protocol.js'

/** Waits for the sandbox's end of the proxy, reports the namespace and the variables, and stays until the relay ends. */
export const HOLDER = `for _ in {1..500}; do (: <>/dev/tcp/127.0.0.1/3128) 2>/dev/null && break; sleep 0.01; done
printf '%s\\0' "$(readlink /proc/self/ns/pid)"; env -0; printf '\\0'; read -r _`

const SHELL_VARIABLES = new Set(['PATH', 'PWD', 'OLDPWD', 'SHLVL', '_'])
const IN_FOLDER = 'cd -- "$1" && shift && unset OLDPWD && exec "$@"'

export interface Namespaces {
  entrance: Entrance
  /** Whether a command has left a process there. */
  isInUse(): boolean
  /** A mount is lost when its file is replaced, as when an editor saves it. */
  isIntact(): boolean
}

/** Runs `line`, which is `HOLDER` as the library wraps it, with mounts at the paths in `guarded`. Commands start through `filter`. */
export async function hold(
  line: string,
  guarded: string[],
  filter: string | undefined,
  onEnd: () => void,
): Promise<Namespaces> {
  const [unshare, nsenter, setpriv] = [program('unshare'), program('nsenter'), program('setpriv')]
  // Unless it is root, bwrap leaves no process in the user namespace that owns its mounts. One above it will do.
  const holder = spawn(unshare, ['--user', '--map-current-user', '--ipc', '/bin/sh', '-c', `exec ${line}`], {
    // Commands can read the holder's environment.
    env: { PATH: process.env.PATH },
  })
  const complaint = text(holder.stderr)
  await once(holder, 'spawn')
  let report = ''
  for await (const chunk of holder.stdout.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    report += chunk
    if (report.endsWith('\0\0')) break
  }
  const [namespace = '', ...variables] = report.split('\0').filter(Boolean)
  const own = report.endsWith('\0\0') ? processesIn(namespace) : []
  const inside = own.find((pid) => fs.existsSync(`/proc/${pid}/ns/mnt`))
  if (!inside) throw new Error((await complaint).trim() || 'The sandbox ended as it started.')
  holder.once('exit', onEnd)

  // By our descriptors, since a process's number may go to another when it ends.
  const pin = (pid: unknown, kind: string): string =>
    `/proc/${process.pid}/fd/${fs.openSync(`/proc/${pid}/ns/${kind}`, 'r')}`
  const argv = [
    [nsenter, '--preserve-credentials', `--user=${pin(holder.pid, 'user')}`, `--ipc=${pin(inside, 'ipc')}`],
    [`--mount=${pin(inside, 'mnt')}`, `--net=${pin(inside, 'net')}`, `--pid=${pin(inside, 'pid')}`, '--'],
    // From the namespace above, a command could undo the mounts. So it goes down, and gives up every privilege.
    [nsenter, '--preserve-credentials', '--user=/proc/1/ns/user', '--'],
    filter ?? [],
    [setpriv, '--no-new-privs', ...(process.geteuid?.() === 0 ? ['--bounding-set=-all', '--inh-caps=-all'] : []), '--'],
    ['/bin/sh', '-c', IN_FOLDER, 'swarm'],
  ].flat()
  const env = variables
    .map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)] as const)
    .filter(([name]) => !SHELL_VARIABLES.has(name))
  const mounts = (): string[] => fs.readFileSync(`/proc/${inside}/mountinfo`, 'utf8').split('\n')
  const paths = new Set(guarded)
  const guards = mounts().filter((mount) => paths.has(mountPoint(mount)))
  return {
    isIntact() {
      const now = new Set(mounts())
      // One that went with its file leaves nothing to guard.
      return guards.every((mount) => now.has(mount) || !fs.existsSync(mountPoint(mount)))
    },
    entrance: { argv, env: { ...Object.fromEntries(env), ...NOT_PROXIED, TMPDIR: '/tmp' } },
    isInUse: () => processesIn(namespace).some((pid) => !own.includes(pid)),
  }
}

/** The fifth field of a line of mountinfo, which writes blanks in octal. */
const mountPoint = (mount: string): string =>
  (mount.split(' ')[4] ?? '').replace(/\\(\d{3})/g, (_, octal: string) =>
    String.fromCharCode(Number.parseInt(octal, 8)),
  )

function processesIn(namespace: string): string[] {
  return fs.readdirSync('/proc').filter((pid) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/ns/pid`) === namespace
    } catch {
      return false
    }
  })
}

/** By its real path, so that neither a command's PATH nor a hidden link decides what runs. */
function program(name: string): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/bin']
  const path = folders.map((folder) => join(folder, name)).find((candidate) => fs.existsSync(candidate))
  if (!path) throw new Error(`${name} is not installed. It comes with util-linux.`)
  return fs.realpathSync(path)
}
