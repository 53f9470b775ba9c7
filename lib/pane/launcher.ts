import { fileURLToPath } from 'node:url'
import type { System } from '../../core/index.js'

// Node reads these as it starts, before the host can send the rest of the environment.
const AT_START = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'TZ', 'LANG', 'LC_ALL']

const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`

/**
 * The script that a pane runs. It leaves the worker's stderr in `log`, and its exit code, or `closed`, in `end`.
 * A worker exits when its socket closes. One that is stuck can't, so the script kills it if the host is gone.
 */
export function launcher(folder: string, env: System['env']): string {
  const worker = fileURLToPath(new URL('worker.js', import.meta.url))
  const variables = AT_START.flatMap((name) => (env[name] === undefined ? [] : quote(`${name}=${env[name]}`)))
  return `cd ${quote(folder)} || exit 0
host_lives() { kill -0 ${process.pid} 2>/dev/null; }
end() { echo "$1" >end.tmp && mv end.tmp end; host_lives || rm -rf ${quote(folder)}; exit 0; } 2>/dev/null
trap 'end closed' HUP TERM
exec 3<&0
env -i TERM="$TERM" ${[...variables, ...[process.execPath, worker, `${folder}/socket`].map(quote)].join(' ')} <&3 2>log &
worker=$!
(while host_lives; do sleep 2; done; sleep 5; kill -9 $worker) </dev/null >/dev/null 2>&1 &
guard=$!
wait $worker 2>/dev/null
code=$?
kill $guard 2>/dev/null
end $code
`
}
