import { bedrock } from '@ai-sdk/amazon-bedrock'
import { azure } from '@ai-sdk/azure'
import { vertex } from '@ai-sdk/google-vertex'
import { vertexAnthropic } from '@ai-sdk/google-vertex/anthropic'
import { defineConfig } from 'swarmup'

export default defineConfig({
  model: bedrock('us.anthropic.claude-sonnet-5-5'),
  maxOutputTokens: 32_000,
  members: [
    { name: 'coder', model: vertexAnthropic('claude-sonnet-5-5') },
    { name: 'researcher', model: vertex('gemini-3.5-flash') },
    { name: 'reviewer', model: azure('my-deployment') },
  ],
})
