import type { TeamView } from '../../../lib/view/shape.js'

/** What the page gives each of its panels. */
export interface PanelProps {
  view: TeamView
  /** False while the host is slow, lost or not running. Whatever would write to it is then off. */
  canAct: boolean
  openMember: (name: string) => void
}
