import type { Item } from '../../../lib/view/shape.js'

export const plain = (text: string, tone?: Item['tone']): Item => ({ key: text, at: 0, kind: 'notice', text, tone })

/** A blank row, then the title. The title is drawn as Markdown, so it must be our own words. */
export const heading = (title: string): Item[] => [plain(' '), { key: title, at: 0, kind: 'say', text: `**${title}**` }]

/** A model's text on one line, so that it can't pose as the next entry of a list. */
export const flat = (text: string): string => text.replace(/\s+/g, ' ')
