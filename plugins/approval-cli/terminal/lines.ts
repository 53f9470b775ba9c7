import { LEAD, SwarmError } from '../../../core/index.js'
import { grantOf } from '../../../lib/grant.js'
import { userName } from '../../../lib/user-name.js'
import type { Source } from './source.js'
import { addToFeed, type View } from './view.js'

const help = ({ quitting }: Source): string => `What you type goes to the lead, or to the member that you chose.
@name TEXT       writes to that member, and @all to everyone. Tab completes a name
Ctrl-R           opens the next request, to read and answer
s 8h, rule RULE  as answers: grant similar calls for 8 hours, or add a rule of your own
↑ ↓              choose a member, and show its history. Esc returns to the feed
PgUp PgDn        scroll
Ctrl-X           ends the turn of the lead or the chosen member, as /interrupt NAME does
/stop NAME       stops a teammate
/quit, Ctrl-C    ${quitting}`

/** Carries out a line that was typed for a member. */
export async function runLine(view: View, source: Source, line: string): Promise<void> {
  const chosen = view.chosen?.name ?? LEAD
  // A path, such as /src/app.ts, is text.
  const [, verb, name = chosen] = /^\/([a-z]+)(?: +(\S+))?$/.exec(line) ?? []
  if (verb === undefined) {
    const [, to = chosen, text = line] = /^@(\S+)\s*(.*)$/s.exec(line) ?? []
    if (!text) throw new SwarmError('USAGE', `Write the message after @${to}.`)
    await source.send(to, text)
  } else if (verb === 'quit') source.quit(false)
  else if (verb === 'interrupt') await interrupt(view, source, name)
  else if (verb === 'stop') await source.stop(name)
  else if (verb === 'help') {
    view.chosen = view.scrolled = undefined
    addToFeed(view, { text: help(source) })
  } else throw new SwarmError('USAGE', `There is no /${verb}. /help lists the commands.`)
}

export async function interrupt(view: View, source: Source, name: string): Promise<void> {
  await source.interrupt(name)
  view.note = `Interrupted ${name}.`
}

/** Answers the opened request. Only a whole answer counts, so a message that is typed here by mistake answers nothing. */
export async function runAnswer(view: View, source: Source, line: string): Promise<void> {
  const { review } = view
  if (review?.request.status !== 'pending') return
  const { id, rules = [], similarRules = [] } = review.request
  const [, yes, always, similar, rule, span, no, reason] =
    /^(?:(y|yes)|(?:(a|always)|(s|similar)|rule +([\w*-]+(?:\(.*\))?))(?: +(?:for +)?(\d\S*))?|(no?)(?:[ ,]+(.+))?)$/is.exec(
      line,
    ) ?? []
  if (!yes && !no && !similar && !rule && !(always && rules.length > 0))
    throw new SwarmError(
      'USAGE',
      `Type y${rules.length > 0 ? ', a' : ''}${similarRules.length > 0 ? ', s' : ''} or n, then Enter. Esc returns to your message.`,
    )
  const grant = grantOf({ always: Boolean(always), similar: Boolean(similar), rule, for: span }, review.request)
  const outcome = await source.answer(id, { approved: !no, always: false, ...grant, reason, by: userName() })
  if (outcome.status === 'pending') view.note = `Your answer was taken, and the request still waits. ${outcome.reason}`
  if (view.review === review) view.review = undefined
}
