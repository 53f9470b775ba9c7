import { createJiti } from 'jiti'

// A cache would leave a copy of the checks where a model's commands can read it.
await createJiti(import.meta.url, { fsCache: false }).import('./main.ts')
