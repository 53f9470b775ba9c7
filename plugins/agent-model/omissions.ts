import type { LanguageModelV3Message } from '@ai-sdk/provider'
import { userText } from './prompt.js'

const IMAGE = /image|\bvision\b|multimodal/i
// Anthropic binds reasoning to all that stood before it, which a compaction or a resume changes.
const STALE_REASONING = /bound to a different conversation|invalid .?signature.? in .?thinking/i
const NO_REASONING = /reasoning_content.{0,40}(unsupported|not (permitted|allowed|supported))/i
const IMAGES_LEFT_OUT = 'The images from those results were left out, since your provider refused them.'

const holds = ({ content }: LanguageModelV3Message, wanted: 'file' | 'reasoning'): boolean =>
  Array.isArray(content) && content.some(({ type }) => type === wanted)

/** Parts of a member's history that its provider has refused, and would refuse in every later request. Outlives a turn. */
export class Omissions {
  /** Each is the number of messages, from the first, that are sent without such parts. */
  #before = { file: 0, reasoning: 0 }

  /** Says whether the error is about something in the messages that can be left out from now on. */
  learn(error: string, messages: LanguageModelV3Message[]): boolean {
    const leaveOut = (type: 'file' | 'reasoning', before = messages.length): boolean => {
      const isSent = messages.slice(this.#before[type]).some((message) => holds(message, type))
      if (isSent) this.#before[type] = before
      return isSent
    }
    if (NO_REASONING.test(error)) return leaveOut('reasoning', Infinity)
    if (STALE_REASONING.test(error)) return leaveOut('reasoning')
    return IMAGE.test(error) && leaveOut('file')
  }

  /** For when the messages have moved. */
  forget(): void {
    this.#before = { file: 0, reasoning: 0 }
  }

  apply(messages: LanguageModelV3Message[]): LanguageModelV3Message[] {
    const { file, reasoning } = this.#before
    if (file === 0 && reasoning === 0) return messages
    return messages.map((message, index) => {
      if (index < reasoning && message.role === 'assistant')
        return { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') }
      return index < file && holds(message, 'file') ? userText(IMAGES_LEFT_OUT) : message
    })
  }
}
