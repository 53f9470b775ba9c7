import type { ModelRequest } from './scripted-model.js'

export interface Reply {
  text?: string
  calls?: { name: string; input: unknown }[]
}

/** One reply of a scripted model. A function may look at the request, wait, or throw as a provider would. */
export type ScriptStep = (Reply | ((request: ModelRequest) => Reply | Promise<Reply>)) & { after?: string }

/** Calls one tool. */
export const call = (name: string, input: unknown = {}): Reply => ({ calls: [{ name, input }] })

/** Ends the turn with these words. */
export const say = (text: string): Reply => ({ text })

/** Joins text and calls into one reply. */
export const together = (...replies: Reply[]): Reply => ({
  text: replies.map(({ text }) => text ?? '').join(''),
  calls: replies.flatMap(({ calls }) => calls ?? []),
})

/** Holds a step back until the member has been told `text`, in mail or a tool result. Until then it ends each turn. */
export const after = (text: string, step: ScriptStep): ScriptStep =>
  Object.assign((request: ModelRequest) => (typeof step === 'function' ? step(request) : step), { after: text })
