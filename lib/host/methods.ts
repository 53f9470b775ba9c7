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

type Named = { name: string }

/** The methods that every host has. */
export interface StandardMethods {
  status(): TeamStatus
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
