import type { TracerProvider as Provider } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { BatchSpanProcessor, TracerProvider, type SpanExporter } from '@opentelemetry/sdk-trace'
import { SwarmError, type Swarm } from '../../core/index.js'
import type { Warn } from './failure.js'

/** A provider for one run, never registered globally. Its `forceFlush` also closes it. */
export function otlpProvider(
  swarm: Swarm,
  collector: { url?: string; headers?: Record<string, string> },
  warn: Warn,
): Provider & { forceFlush(): Promise<void> } {
  if (!collector.url) checkEndpoint(swarm)
  const otlp = new OTLPTraceExporter(collector)
  // The SDK tells of a failed export only through a global handler, which belongs to the application.
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error) warn(result.error)
        done(result)
      }),
    shutdown: () => otlp.shutdown(),
  }
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'swarmup' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter })],
  })
  return { getTracer: (name) => provider.getTracer(name), forceFlush: () => provider.shutdown() }
}

/** The exporter would pass over a malformed address, and send to its default one. */
function checkEndpoint({ system: { env } }: Swarm): void {
  const name = ['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT'].find((key) => env[key]?.trim())
  const value = (name && env[name]?.trim()) ?? ''
  if (name && !(/^https?:\/\//i.test(value) && URL.canParse(value)))
    throw new SwarmError('CONFIG', `${name} is "${value}". Give an address that begins with http:// or https://.`)
}
