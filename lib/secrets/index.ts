import { lintKinds } from './lint.js'
import { ownKinds } from './rules.js'

/** The kinds of credential that a text holds, each once. A value is never returned, so the result is safe to show. */
export async function findSecrets(text: string): Promise<{ kind: string }[]> {
  const kinds = new Set([...(await lintKinds(text)), ...ownKinds(text)])
  return [...kinds].map((kind) => ({ kind }))
}
