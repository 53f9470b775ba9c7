import type { Answer, AnswerOutcome, Mode, PermissionRequest, SwarmEvent, TeamStatus } from '../../../core/index.js'
import type { Report } from '../../../lib/report/shape.js'
import type { HistoryPart, TeamView } from '../../../lib/view/shape.js'

type Soon<T> = T | Promise<T>

/** A team as the terminal sees it, whether its host is this process or another. */
export interface Source {
  view(): Soon<TeamView>
  status(): Soon<TeamStatus>
  pending(): Soon<PermissionRequest[]>
  answer(id: string, answer: Answer): Promise<AnswerOutcome>
  send(to: string, text: string): Promise<unknown>
  history(name: string, before?: number): Soon<HistoryPart>
  report(): Promise<Report>
  /** What a task landed, or without one, all that awaits merging. */
  diff(task?: string): Promise<{ diff: string; isCut?: boolean }>
  interrupt(name: string): Promise<void>
  stop(name: string): Promise<void>
  setMode(name: string, mode: Mode): Soon<void>
  /** Gives the shell back, and leaves the team running. */
  detach(): void
  /** Completes "/detach …". */
  detaching: string
  /** Completes "/quit …". */
  quitting: string
  /** `bySignal` is set for Ctrl-C. */
  quit(bySignal: boolean): void
}

export interface Terminal {
  show(event: SwarmEvent): void
  /** Leaves the terminal as it was found. */
  close(): void
}
