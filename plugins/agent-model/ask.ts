import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import { BrokenStream, readReply, type Reply } from './reply.js'

/** One request and its reply. It is given up when no part of the reply has come for `idleTimeoutMs`. */
export async function ask(
  model: LanguageModelV3,
  request: LanguageModelV3CallOptions,
  idleTimeoutMs: number,
  onText: (text: string) => void = () => {},
): Promise<Reply> {
  const { abortSignal } = request
  abortSignal?.throwIfAborted()
  const controller = new AbortController()
  const abort = (): void => controller.abort(abortSignal?.reason)
  abortSignal?.addEventListener('abort', abort)
  const timer = setTimeout(() => {
    const error = new BrokenStream(
      `No part of the reply came for ${idleTimeoutMs / 1000} s. If the model is that slow, raise modelAgent({ idleTimeoutMs }).`,
    )
    controller.abort(error)
  }, idleTimeoutMs)
  const read = async (): Promise<Reply> => {
    const { stream } = await model.doStream({ ...request, abortSignal: controller.signal })
    return readReply(stream, onText, () => timer.refresh())
  }
  try {
    // A model object need not heed its signal.
    return await new Promise((resolve, reject) => {
      controller.signal.addEventListener('abort', () => reject(controller.signal.reason))
      read().then(resolve, reject)
    })
  } finally {
    clearTimeout(timer)
    abortSignal?.removeEventListener('abort', abort)
  }
}
