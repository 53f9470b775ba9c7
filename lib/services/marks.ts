import type { Service } from '../../core/index.js'

/** What stands in for a masked credential. */
export const MARKS = /\[masked-[\da-f]{12}\]/g

/** Masks a text, and tells what each of its marks stands for. */
export const maskedValues: Service<(text: string) => { text: string; values: Map<string, string> }> = {
  name: 'mask-secrets/values',
}

/** A secret that all of a team's machines share, if it has several. */
export const sharedSecret: Service<string> = { name: 'backend-nats/secret' }
