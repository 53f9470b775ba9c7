import { readFile } from 'node:fs/promises'
import { defineConfig } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'

const gateway = { baseURL: 'https://llm.example.com/v1', apiKey: () => readFile('/run/secrets/llm-token', 'utf8') }

export default defineConfig({ model: 'gateway/coder', plugins: [modelAgent({ providers: { gateway } })] })
