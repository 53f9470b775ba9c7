import * as z from 'zod'
import { options, parseOptions, type Plugin } from '../../core/index.js'

const NAME = 'telemetry'
const HEADER_VARIABLES = ['OTEL_EXPORTER_OTLP_HEADERS', 'OTEL_EXPORTER_OTLP_TRACES_HEADERS']

/** OpenTelemetry's `TracerProvider`, by shape, so that the package's types don't import OpenTelemetry's. */
export interface TracerProviderLike {
  getTracer(name: string): unknown
  forceFlush?(): Promise<void>
}

export interface OpenTelemetryOptions {
  /** The collector's whole OTLP/HTTP address, with `/v1/traces`. */
  url?: string
  /** Sent with each export. */
  headers?: Record<string, string>
  /** Adds prompts, replies, tools' input and results, and error texts. Default: `false`. */
  content?: boolean
  /** Takes the spans in place of the built-in exporter. It is flushed at the end, and left open. */
  tracerProvider?: TracerProviderLike
}

const schema = options({
  url: z.url({ protocol: /^https?$/ }).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  content: z.boolean().default(false),
  tracerProvider: z
    .custom<TracerProviderLike>(
      (value) => typeof (value as Partial<TracerProviderLike> | null)?.getTracer === 'function',
      'Expected an OpenTelemetry TracerProvider.',
    )
    .optional(),
}).refine(
  ({ url, headers, tracerProvider }) => !(tracerProvider && (url || headers)),
  'A tracerProvider has its own exporter. Leave out url and headers.',
)

/** Sends each run to an OpenTelemetry collector, as one trace. */
export const openTelemetry = (given: OpenTelemetryOptions = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { content, tracerProvider, ...collector } = parseOptions(NAME, schema, given)
    for (const name of HEADER_VARIABLES) swarm.secrets.add(swarm.system.env[name])
    for (const [name, value] of Object.entries(collector.headers ?? {}))
      if (/auth|key|token|secret/i.test(name)) swarm.secrets.add(value.split(' ').at(-1))

    swarm.hooks.onStart.tap(NAME, async ({ onClose }) => {
      const isOff = swarm.options.virtual || swarm.system.env.OTEL_SDK_DISABLED?.toLowerCase() === 'true'
      if (isOff && !tracerProvider) return
      const { flushBriefly, warnOnce } = await import('./failure.js')
      const { Trace } = await import('./trace.js')
      const warn = warnOnce(swarm)
      const provider = tracerProvider ?? (await import('./otlp.js')).otlpProvider(swarm, collector, warn)
      const trace = new Trace(swarm, provider, content)
      swarm.hooks.onEvent.tap(NAME, (event) => trace.record(event))
      onClose(() => {
        trace.end()
        return flushBriefly(async () => provider.forceFlush?.(), warn)
      })
    })
  },
})
