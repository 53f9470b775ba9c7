import * as z from 'zod'

const reply = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number()]),
  result: z.record(z.string(), z.unknown()).nullish(),
  error: z.record(z.string(), z.unknown()).nullish(),
})

/**
 * Many servers write an absent field as null. The SDK drops such a reply, and its request waits out its time.
 * Text that is not a reply comes back as it is.
 */
export function tidyReply(text: string): string {
  try {
    const { jsonrpc, id, result, error } = reply.parse(JSON.parse(text))
    if (error) return JSON.stringify({ jsonrpc, id, error })
    return result ? JSON.stringify({ jsonrpc, id, result: { ...result, _meta: undefined } }) : text
  } catch {
    return text
  }
}

/** The same for an HTTP response, whose replies are its JSON body or its events. */
export async function tidyResponse(response: Response): Promise<Response> {
  const type = response.headers.get('content-type') ?? ''
  if (response.status !== 200 || !response.body) return response
  if (type.includes('application/json')) return new Response(tidyReply(await response.text()), response)
  if (!type.includes('text/event-stream')) return response
  let unfinished = ''
  const events = new TransformStream<string, string>({
    transform(text, output) {
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1
      if (end === 0) return void (unfinished += text)
      output.enqueue((unfinished + text.slice(0, end)).replaceAll(/(?<=^data:)[^\r\n]+/gm, tidyReply))
      unfinished = text.slice(end)
    },
  })
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(events)
  return new Response(body.pipeThrough(new TextEncoderStream()), response)
}
