import { LEAD, MODES, SwarmError, type Mode } from '../../../core/index.js'
import { plain } from './page-items.js'
import { showDiff, showReport, showTasks } from './pages.js'
import type { Source } from './source.js'
import type { View } from './view.js'

interface Context {
  view: View
  source: Source
}

export type Word = 'NAME' | 'MODE' | 'TASK'

interface Command {
  name: string
  /** Each may be left out. */
  takes: Word[]
  does: string | ((source: Source) => string)
  run(context: Context, ...words: string[]): unknown
}

/** What /help lists and Tab completes. */
export const COMMANDS: Command[] = [
  { name: 'tasks', takes: [], does: 'lists the tasks, with what blocks each', run: ({ view }) => showTasks(view) },
  {
    name: 'diff',
    takes: ['TASK'],
    does: 'shows what awaits merging, or what a task landed',
    run: ({ view, source }, task?: string) => showDiff(view, source, task?.replace(/^#/, '')),
  },
  { name: 'report', takes: [], does: 'sums up the run', run: ({ view, source }) => showReport(view, source) },
  { name: 'mode', takes: ['NAME', 'MODE'], does: 'shows or sets what a member may do without asking', run: mode },
  { name: 'interrupt', takes: ['NAME'], does: "ends a member's turn, as Ctrl-X does", run: interrupt },
  {
    name: 'stop',
    takes: ['NAME'],
    does: 'stops a teammate',
    run: ({ view, source }, name = addressee(view)) => source.stop(name),
  },
  { name: 'detach', takes: [], does: ({ detaching }) => detaching, run: ({ source }) => source.detach() },
  { name: 'quit', takes: [], does: ({ quitting }) => quitting, run: ({ source }) => source.quit(false) },
  { name: 'help', takes: [], does: 'shows this', run: help },
]

export const usageOf = ({ name, takes }: Command): string => [`/${name}`, ...takes.map((word) => `[${word}]`)].join(' ')

const addressee = (view: View): string => view.chosen?.name ?? LEAD

export async function interrupt({ view, source }: Context, name = addressee(view)): Promise<void> {
  await source.interrupt(name)
  view.note = `Interrupted ${name}.`
}

const modeNamed = (word: string): Mode | undefined => MODES.find((each) => each.toLowerCase() === word.toLowerCase())

async function mode({ view, source }: Context, first = addressee(view), second?: string): Promise<void> {
  const named = (name: string) => view.team.members.find((each) => each.name.toLowerCase() === name.toLowerCase())
  // A member may have a mode's name, and then the word means the member.
  const [name, word] = !second && !named(first) && modeNamed(first) ? [addressee(view), first] : [first, second]
  const member = named(name)
  const choices = `Modes: ${MODES.join(', ')}.`
  if (!member) throw new SwarmError('USAGE', `No member ${second ? '' : 'or mode '}is named "${name}".`)
  if (!word) return void (view.note = `${member.name}: ${member.mode}. ${choices}`)
  const wanted = modeNamed(word)
  if (!wanted) throw new SwarmError('USAGE', `No mode is "${word}". ${choices}`)
  await source.setMode(member.name, wanted)
  view.note = `${member.name} is now in ${wanted} mode.`
}

const KEYS = [
  ['TEXT', 'goes to the lead, or to the member that you chose'],
  ['@name TEXT', 'writes to that member, and @all to everyone'],
  ['Tab', 'completes a command, a name, a mode or a task'],
  ['Ctrl-R', 'opens a request. After an answer, the next one opens'],
  ['s 8h, rule RULE', 'as answers: grant similar calls for 8h, or add a rule'],
  ['↑ ↓ PgUp PgDn Esc', 'choose a member; scroll; return to the feed'],
]

function help({ view, source }: Context): void {
  const commands = COMMANDS.map((each) => [
    usageOf(each),
    typeof each.does === 'string' ? each.does : each.does(source),
  ])
  const text = [...commands, [], ...KEYS].map(([keys = '', does = '']) => keys.padEnd(21) + does).join('\n')
  view.page = { title: 'Help', top: 0, items: [plain(text)] }
}
