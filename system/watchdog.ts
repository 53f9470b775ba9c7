import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { ignore } from '../core/waiting.js'

/** Prints the process groups of everything that descends from the groups in `$groups`. A child may have made its own. */
export const FAMILY = `ps -A -o pid= -o ppid= -o pgid= | awk -v ours=" $groups " '{ parent[$1] = $2; group[$1] = $3 } END {
  for (p in parent) for (q = p; q > 1; q = parent[q]) if (index(ours, " " group[q] " ")) { print group[p]; break } }'`

// Keeps a list of process groups from lines such as "+123" and "-123". Its stdin closes when we die, however that happens.
const SCRIPT = `trap '' HUP INT TERM
groups=' '
while read -r line; do
  id=\${line#?}
  case $line in
    +*) groups="$groups$id " ;;
    -*) case $groups in *" $id "*) groups="\${groups%% $id *} \${groups#* $id }" ;; esac ;;
  esac
done
for id in $groups; do kill -s STOP -- "-$id" 2>/dev/null; done
for id in $groups $(${FAMILY}); do kill -s KILL -- "-$id" 2>/dev/null; done`

let pipe: Socket | undefined
const watched = new Set<number>()

/** Has a process outside this one kill the group if this one dies. Returns the way to call that off. */
export function watchGroup(id: number): () => void {
  pipe ??= startWatchdog()
  watched.add(id)
  pipe.write(`+${id}\n`)
  return () => {
    watched.delete(id)
    pipe?.write(`-${id}\n`)
  }
}

function startWatchdog(): Socket {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'swarm-watchdog'], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const stdin = child.stdin as Socket
  child.unref()
  stdin.unref().on('error', ignore)
  for (const end of ['exit', 'error']) child.once(end, () => (pipe = undefined))
  for (const id of watched) stdin.write(`+${id}\n`)
  return stdin
}
