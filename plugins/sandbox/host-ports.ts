// Linux: a sandbox has a localhost of its own, so the host's has to be brought in, port by port.
const ON_LOOPBACK = /^(?:localhost|127\.0\.0\.1):(\d+)$/i

/** What a command connects to directly. The library adds private ranges, to which a sandbox has no route. */
export const NOT_PROXIED = { NO_PROXY: 'localhost,127.0.0.1,::1', no_proxy: 'localhost,127.0.0.1,::1' }

/**
 * Shell lines to run in a new sandbox. Each port of the host's loopback that `allowDomains` names then answers at the
 * same port inside, by way of the proxy. Proxy variables can't do this: Go ignores them for localhost.
 */
export function openHostPorts(allowDomains: string[]): string {
  const targets = new Map(allowDomains.map((entry) => [Number(ON_LOOPBACK.exec(entry)?.[1]), entry]))
  return [...targets]
    .filter(([port]) => port > 0 && port < 65536)
    .map(([port, target]) => forward(port, target))
    .join('')
}

function forward(port: number, target: string): string {
  const listed = `:${port.toString(16).toUpperCase().padStart(4, '0')} 00000000:0000 0A`
  // A port below 1024 can't be opened, and then socat ends at once.
  return `login=\${HTTP_PROXY#*//}
socat TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=256 "PROXY:127.0.0.1:${target},proxyport=3128,proxyauth=\${login%@*}" </dev/null &>/dev/null &
while kill -0 $! 2>/dev/null && ! grep -q '${listed}' /proc/net/tcp; do sleep 0.01; done
`
}
