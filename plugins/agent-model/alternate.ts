import type { LanguageModelV3Message } from '@ai-sdk/provider'
import { userText } from './prompt.js'

const BEFORE_USER: LanguageModelV3Message = {
  role: 'assistant',
  content: [{ type: 'text', text: 'I will read the new message first.' }],
}
const BEFORE_REPLY = userText('Go on.')

/**
 * Mistral and many chat templates take a user message only at the start or after a reply without calls, and a reply
 * only after a user message or a result. So a fixed line goes wherever a turn is missing.
 * To join messages instead would change one that was already sent, or put mail in a result, where a file could forge it.
 */
export function alternate(prompt: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const messages: LanguageModelV3Message[] = []
  for (const message of prompt) {
    const last = messages.at(-1)?.role
    const isReplyDue = last === 'user' || last === 'tool'
    if (message.role === 'user' && isReplyDue) messages.push(BEFORE_USER)
    if (message.role === 'assistant' && !isReplyDue) messages.push(BEFORE_REPLY)
    messages.push(message)
  }
  return messages
}
