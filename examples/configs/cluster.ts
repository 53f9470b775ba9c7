import { defineConfig } from 'swarmup'
import { natsBackend } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  members: [{ name: 'builder', role: 'Build and test.', backend: 'nats', worktree: true }],
  plugins: [natsBackend({ servers: ['nats.example.com:4222'], token: process.env.NATS_TOKEN })],
})
