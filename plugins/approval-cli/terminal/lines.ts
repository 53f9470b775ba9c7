import { LEAD, SwarmError, type AnswerOutcome, type PermissionRequest } from '../../../core/index.js'
import { grantOf } from '../../../lib/grant.js'
import { userName } from '../../../lib/user-name.js'
import { COMMANDS, usageOf } from './commands.js'
import type { Source } from './source.js'
import type { View } from './view.js'

/** Carries out a line that was typed for a member. */
export async function runLine(view: View, source: Source, line: string): Promise<void> {
  // A path, such as /src/app.ts, is text. So is a sentence that starts with one, such as "/tmp is full".
  const [, verb = '', rest = ''] = /^\/([a-z]+)(?: +(.*))?$/.exec(line) ?? []
  const words = rest.split(/ +/).filter(Boolean)
  const command = COMMANDS.find(({ name }) => name === verb)
  if (command) {
    if (words.length > command.takes.length) throw new SwarmError('USAGE', `Write ${usageOf(command)}.`)
    await command.run({ view, source }, ...words)
  } else if (verb && words.length < 2) throw new SwarmError('USAGE', `There is no /${verb}. /help lists the commands.`)
  else {
    const [, to = view.chosen?.name ?? LEAD, text = line] = /^@(\S+)\s*(.*)$/s.exec(line) ?? []
    if (!text) throw new SwarmError('USAGE', `Write the message after @${to}.`)
    view.page = undefined
    await source.send(to, text)
  }
}

/** Answers a request. Only a whole answer counts, so a message that is typed here by mistake answers nothing. */
export function runAnswer(source: Source, request: PermissionRequest, line: string): Promise<AnswerOutcome> {
  const { id, rules = [], similarRules = [] } = request
  const [, yes, always, similar, rule, span, no, reason] =
    /^(?:(y|yes)|(?:(a|always)|(s|similar)|rule +([\w*-]+(?:\(.*\))?))(?: +(?:for +)?(\d\S*))?|(no?)(?:[ ,]+(.+))?)$/is.exec(
      line,
    ) ?? []
  if (!yes && !no && !similar && !rule && !(always && rules.length > 0))
    throw new SwarmError(
      'USAGE',
      `Type y${rules.length > 0 ? ', a' : ''}${similarRules.length > 0 ? ', s' : ''} or n, then Enter. Esc returns to your message.`,
    )
  const grant = grantOf({ always: Boolean(always), similar: Boolean(similar), rule, for: span }, request)
  return source.answer(id, { approved: !no, always: false, ...grant, reason, by: userName() })
}
