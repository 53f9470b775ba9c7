import type { LanguageModelV3Message } from '@ai-sdk/provider'
import { userText } from './prompt.js'

type Message = LanguageModelV3Message

const IMAGES_LEFT_OUT = 'The images from those results were left out, since your provider refused them.'

/** Each returns the very message that it was given, if that has nothing to change. */
const MENDS = {
  images: (message) =>
    message.role === 'user' && message.content.some(({ type }) => type === 'file')
      ? userText(IMAGES_LEFT_OUT)
      : message,
  reasoning(message) {
    if (message.role !== 'assistant') return message
    const content = message.content.filter(({ type }) => type !== 'reasoning')
    // A reply's own options hold OpenRouter's form of its reasoning.
    return content.length < message.content.length || message.providerOptions ? { role: 'assistant', content } : message
  },
  signatures(message) {
    if (message.role !== 'assistant' || !message.content.some((part) => part.providerOptions?.google)) return message
    return { ...message, content: message.content.map((part) => ({ ...part, providerOptions: undefined })) }
  },
  // Nine letters and digits, used once, suit every server that checks. They are not sent from the start, since Kimi
  // and Gemini's signatures need the ids that they gave. Results stand right after their calls, in the same order.
  ids(message, index) {
    if (message.role !== 'assistant' && message.role !== 'tool') return message
    const reply = message.role === 'tool' ? index - 1 : index
    let calls = 0
    const content = message.content.map((part) =>
      'toolCallId' in part ? { ...part, toolCallId: `c${digits(reply, 5)}${digits(calls++, 3)}` } : part,
    )
    return calls > 0 ? ({ ...message, content } as Message) : message
  },
} satisfies Record<string, (message: Message, index: number) => Message>
type Kind = keyof typeof MENDS

const digits = (count: number, width: number): string => count.toString(36).padStart(width, '0')

/** Providers' words, what they refuse, and whether they would refuse it in later messages too. */
const REFUSALS: [words: RegExp, kind: Kind, isLasting: boolean][] = [
  [/reasoning(_content|_details|['"`]).{0,40}(unsupported|not (permitted|allowed|supported))/i, 'reasoning', true],
  [/extra_content/, 'signatures', true],
  // Anthropic binds reasoning to all that stood before it, which a compaction or a resume changes.
  [/bound to a different conversation|invalid .?signature.? in .?thinking/i, 'reasoning', false],
  // Only the account or the model that signed reasoning can read it.
  [
    /encrypted.content.{0,200}could not be|(corrupted|invalid) thought.signature|thought.signature is not valid/i,
    'reasoning',
    false,
  ],
  [/(corrupted|invalid) thought.signature|thought.signature is not valid/i, 'signatures', false],
  [/(call|tool.?use)s?(\[\d+\]|\.\d+)?[\W_]{0,2}ids?\b/i, 'ids', true],
  [/image|\bvision\b|multimodal/i, 'images', false],
]

/** Parts of a member's history that its provider has refused, and would refuse in every later request. Outlives a turn. */
export class Omissions {
  /** For each kind, the number of messages, from the first, that are sent without it. */
  readonly #before = new Map<Kind, number>()

  /** Says whether the error is about something in the messages that can be left out from now on. */
  learn(error: string, messages: Message[]): boolean {
    for (const [words, kind, isLasting] of REFUSALS) {
      const mended = this.#before.get(kind) ?? 0
      if (!words.test(error)) continue
      if (!messages.some((message, index) => index >= mended && MENDS[kind](message, index) !== message)) continue
      this.#before.set(kind, isLasting ? Infinity : messages.length)
      return true
    }
    return false
  }

  /** For when the messages have moved. */
  forget(): void {
    for (const [kind, before] of this.#before) if (before < Infinity) this.#before.delete(kind)
  }

  apply(messages: Message[]): Message[] {
    if (this.#before.size === 0) return messages
    return messages.map((message, index) => {
      for (const [kind, before] of this.#before) if (index < before) message = MENDS[kind](message, index)
      return message
    })
  }
}
