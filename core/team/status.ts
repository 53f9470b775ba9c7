import type { TeamStatus } from '../shapes/events.js'
import type { Host } from './host.js'
import { statusOf } from './member.js'
import { addUsage, type Usage } from '../shapes/usage.js'

/** What the run has spent. */
export const totalUsage = (host: Host): Usage =>
  [...host.members.values()].reduce((sum, { progress }) => addUsage(sum, progress.usage), host.file.run.formerUsage)

export function teamStatus(host: Host): TeamStatus {
  const sections = [...host.sections].flatMap(([name, read]) => {
    const section = read()
    return section ? [[name, section] as const] : []
  })
  const { goal, status } = host.file.run
  const members = [...host.members.values()].map(statusOf)
  return {
    team: host.name,
    running: true,
    goal,
    status,
    members,
    usage: totalUsage(host),
    sections: Object.fromEntries(sections),
  }
}
