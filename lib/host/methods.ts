import type {
  Answer,
  AnswerOutcome,
  MemberInput,
  MemberStatus,
  Message,
  PermissionRequest,
  StoredTeam,
  TeamStatus,
} from '../../core/index.js'
import type { HistoryPart, TeamView } from '../view/shape.js'

type Named = { name: string }

/** The methods that every host has. */
export interface StandardMethods {
  status(): TeamStatus
  /** What the UIs draw. `view` is absent if `since` is still the version. The brackets leave the plain names to plugins. */
  '(view)'(params: { since?: number }): { version: number; view?: TeamView }
  /** A page of a member's history as the UIs draw it. */
  '(history)'(params: Named & { before?: number }): HistoryPart
  pending(): PermissionRequest[]
  answer(params: Answer & { id: string }): AnswerOutcome
  send(params: { to: string; text: string }): Message[]
  history(params: Named & { before?: number; after?: number }): ReturnType<StoredTeam['history']>
  spawn(params: Omit<MemberInput, 'agent' | 'mode'> & { mode?: string }): MemberStatus
  interrupt(params: Named): void
  stop(params: Named): void
  mode(params: Named & { mode: string }): void
  /** Returns as the end begins. */
  down(): void
}
