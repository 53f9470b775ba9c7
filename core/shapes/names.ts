import * as z from 'zod'

export const LEAD = 'team-lead'
export const USER = 'user'
export const EVERYONE = 'all'
/** The sender of notices. No member can have this name. */
export const HOST = '(host)'

/** Names match without regard to case, or to how an accent was typed. */
export const nameKey = (name: string): string => name.normalize('NFC').toLowerCase()

// A name becomes a file name, which may have 255 bytes with its ending.
const MAX_NAME_BYTES = 240

export const memberName = z
  .string()
  .regex(/^[\p{L}\p{N}_-][\p{L}\p{M}\p{N}_-]{0,63}$/u, {
    error: ({ input }) => `${JSON.stringify(input)} is not a name. Use 1 to 64 letters, digits, "-" or "_".`,
  })
  .refine((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES, `A name may take ${MAX_NAME_BYTES} bytes at most.`)
  .refine((name) => ![LEAD, USER, EVERYONE].includes(nameKey(name)), {
    error: ({ input }) => `${JSON.stringify(input)} is reserved. Choose another name.`,
  })

/** Makes a name safe for paths and branch names: `My Team!` becomes `my-team`. */
export const slug = (name: string): string =>
  [...nameKey(name).replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-')]
    .slice(0, 56)
    .join('')
    .replace(/^-+|-+$/g, '')
