import * as z from 'zod'
import { SwarmError } from '../../core/index.js'

const MAX_BYTES = 1024 * 1024
// A reviewer must be able to see what a glob grants.
const MAX_WILDCARDS = 4

const glob = z
  .string()
  .min(1)
  .max(1024)
  .refine((text) => !text.startsWith('!'), 'List what will change. A glob can not start with "!"')
  .refine(
    (text) => text.split(/\*+/).length <= MAX_WILDCARDS + 1,
    `A glob has at most ${MAX_WILDCARDS} wildcards, as in src/**/*.ts`,
  )

export const draft = z.object({
  plan: z.string().trim().min(1).describe('What you will change, why, and how you will check it'),
  paths: z
    .array(glob)
    .max(1000)
    .default([])
    .describe('Globs of every file that you will edit, relative to your working directory. Other edits need a person'),
  commands: z.array(z.string().trim().min(1)).max(1000).default([]).describe('The exact commands that you will run'),
})
export type Draft = z.output<typeof draft>

export function checkSize({ plan, paths, commands }: Draft): void {
  const bytes = Buffer.byteLength([plan, ...paths, ...commands].join(''))
  if (bytes <= MAX_BYTES) return
  const size = bytes.toLocaleString('en')
  throw new SwarmError('PLAN_TOO_LONG', `This plan has ${size} bytes, and the limit is 1 MiB. Submit a shorter one.`)
}

export const titleOf = (plan: string): string => /^(?:#+ +)?(.{0,100})/u.exec(plan)?.[1] ?? ''

const list = (title: string, items: string[]): string =>
  `${title}:${items.map((item) => `\n- ${JSON.stringify(item)}`).join('') || ' none declared'}`

/** What an approval would grant comes first and is quoted, so that the plan's text can neither bury nor imitate it. */
export const render = ({ plan, paths, commands }: Draft): string =>
  `${list('Paths', paths)}\n${list('Commands', commands)}\n\n${plan}`
