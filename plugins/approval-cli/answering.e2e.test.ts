import { setTimeout as sleep } from 'node:timers/promises'
import { call } from 'swarmup/testing'
import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'
import { openScreen } from '../../tests/support/screen.js'

beforeEach((context) => needs(context, 'tmux'))

/** The pause is what is under test: a request that opens by itself takes no answer for a second. */
const read = () => sleep(1100)

test.each(['up', 'attach'])(
  'in %s, requests open one after another, and only what was seen is answered',
  async (verb) => {
    const names = ['ann', 'bob', 'cy', 'di']
    const project = await createProject({
      members: [
        ...names.map((name) => ({ name, prompt: 'Go' })),
        { name: 'planner', prompt: 'Go', planModeRequired: true },
      ],
      scripts: {
        ...Object.fromEntries(names.map((name) => [name, [call('Bash', { command: `touch ${name}\ntouch ${name}` })]])),
        planner: [call('SubmitPlan', { plan: 'First this, then that.' })],
        lead: [() => new Promise(() => {})],
      },
    })
    if (verb === 'attach') project.start(['up', '--stay'])
    if (verb === 'attach') await until(() => project.model.requests('planner').length > 0)
    const screen = openScreen(project, [verb])
    await until(() => project.model.requests('lead').length > 0)
    await screen.shows('4 to answer')
    const waiting = async () => (await project.json('approvals')).filter(({ forLead }) => !forLead)
    const [first, second, third, fourth] = await waiting()

    screen.type('\x12y\r')
    await screen.shows(/request 1 of 4[^]*Typed too soon/)
    await read()
    screen.type('y\ry\r')
    await screen.shows('request 1 of 3')
    screen.type('y\r')
    await screen.shows('Typed too soon')
    screen.type('y')
    await read()
    screen.press('Enter')
    await screen.shows('Typed too soon')
    screen.tmux('set-buffer', 'y\ny\n')
    screen.tmux('paste-buffer')
    await read()
    expect(await waiting()).toEqual([second, third, fourth])

    screen.type('n not this one\r')
    await screen.shows('request 1 of 2')
    await project.swarm('interrupt', third.workerName)
    await screen.shows('This request was withdrawn')
    screen.type('y\r\x12')
    await screen.shows('request 1 of 1')
    screen.type('y\r')
    await screen.shows('To team-lead ›')
    screen.type('y\r')
    await screen.shows('"y" was not sent')

    await until(() => project.exists(fourth.workerName))
    const made = [first, second, third].map(({ workerName }) => project.exists(workerName))
    expect(made).toEqual([true, false, false])
    expect(project.model.told(second.workerName)).toContain('not this one')
    expect(screen.text()).not.toContain('to answer')
    screen.press('C-r')
    await screen.shows(/planner has a plan[^]*Your answer/)
  },
)
