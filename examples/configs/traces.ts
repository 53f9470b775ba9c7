import { defineConfig } from 'swarmup'
import { openTelemetry } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  plugins: [openTelemetry({ url: 'http://localhost:4318/v1/traces' })],
})
