import { createHash } from 'node:crypto'
import * as z from 'zod'
import type { Inspection } from '../../core/index.js'
import { plain } from '../files/line-ends.js'

/** The fact that an edit tool adds to a call: the digests of its one file before and after. A new file has no `from`. */
export const REWRITE = 'rewrite'

export const rewrite = z.object({ from: z.string().optional(), to: z.string() })
export type Rewrite = z.infer<typeof rewrite>

export const rewriteOf = ({ facts }: Pick<Inspection, 'facts'>): Rewrite | undefined =>
  rewrite.safeParse(facts?.[REWRITE]).data

/** Line ends and a byte-order mark don't count, since git and the edit tools both adapt them. */
export const digestOfText = (text: string): string =>
  createHash('sha256')
    .update(plain(text).replace(/^\ufeff/, ''))
    .digest('hex')
