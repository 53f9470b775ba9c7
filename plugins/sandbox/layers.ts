import { resolve } from 'node:path'
import { isInside, type PermissionRequest, type Service, type Swarm, type Verdict } from '../../core/index.js'
import { leavesSandbox } from '../../lib/services/containment.js'
import { expandHome, type Settings } from './options.js'

/** The one sandbox of a team. Layers narrow its settings in place, before anything runs. */
export const installed: Service<Settings> = { name: 'sandbox/settings' }

type Covers = (wide: string, narrow: string) => boolean

function coversDomain(wide: string, narrow: string): boolean {
  const [[pattern = '', port], [host = '', other]] = [wide.toLowerCase().split(':'), narrow.toLowerCase().split(':')]
  return (
    (!port || port === other) && (pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1))))
  )
}

/** Leaves in `settings` only what a layer allows too, and warns of the rest. */
export function narrowTo(swarm: Swarm, settings: Settings, layer: Settings, autoAllow = true): void {
  const full = (path: string): string => resolve(swarm.paths.root, expandHome(swarm.system, path))
  const coversPath: Covers = (wide, narrow) => isInside(full(wide), full(narrow))
  const same: Covers = (a, b) => a === b
  const lost: string[] = []
  function keepShared(key: Exclude<keyof Settings, 'autoAllow' | 'hides'>, covers: Covers): void {
    const under = (list: string[]) => (entry: string) => list.some((wide) => covers(wide, entry))
    const dropped = settings[key].filter((entry) => !under(layer[key])(entry))
    if (dropped.length > 0) lost.push(`${key} (${dropped.join(', ')})`)
    settings[key] = [
      ...new Set([...settings[key].filter(under(layer[key])), ...layer[key].filter(under(settings[key]))]),
    ]
  }
  keepShared('except', same)
  keepShared('allowDomains', coversDomain)
  keepShared('allowRead', coversPath)
  keepShared('allowWrite', coversPath)
  keepShared('allowEnv', same)
  if (settings.autoAllow && !autoAllow) lost.push('autoAllow')
  settings.autoAllow &&= autoAllow
  settings.hides ||= layer.hides
  if (lost.length === 0) return
  const text = `The ${swarm.layer} does not allow all of the sandbox's ${lost.join(', ')}.`
  swarm.hooks.onStart.tap('sandbox', () => swarm.emit({ type: 'notice', level: 'warning', text }))
}

/** Only a person opens a layer's sandbox: an ask beats every allow rule. */
export function askToOpen({ allowDomains }: Settings, request: PermissionRequest): Verdict | undefined {
  if (leavesSandbox(request))
    return { behavior: 'ask', reason: 'It would run outside the sandbox, with your files, logins and network.' }
  if (request.kind !== 'sandbox_permission') return undefined
  const { host, port } = request.input
  if (allowDomains.some((domain) => coversDomain(domain, `${host}:${port}`))) return undefined
  return { behavior: 'ask', reason: 'The policy does not list this host.' }
}
