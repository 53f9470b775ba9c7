import { print, UsageError } from '../exit.js'
import { hostFor } from '../host.js'
import { oneLine } from '../../lib/table/index.js'

type Named = { name: string }

export async function send(args: Named & { text: string[] }): Promise<void> {
  const text = args.text.join(' ')
  if (!text.trim()) throw new UsageError('There is no text to send. Use: swarm send NAME TEXT')
  const sent = await (await hostFor('send')).request('send', { to: args.name, text })
  print(`Sent to ${sent.map(({ to }) => to).join(', ')}.`)
}

interface SpawnArgs extends Named, Partial<Record<'role' | 'model' | 'mode' | 'backend', string>> {
  prompt: string[]
  worktree?: boolean
  plan?: boolean
}

export async function spawn(args: SpawnArgs): Promise<void> {
  const { name, role, model, mode: wanted, backend, worktree, plan: planModeRequired } = args
  const prompt = args.prompt.join(' ') || undefined
  const host = await hostFor('spawn')
  const member = await host.request('spawn', {
    name,
    prompt,
    role,
    model,
    mode: wanted,
    backend,
    worktree,
    planModeRequired,
  })
  print(`${member.name} has started, in ${member.mode} mode.`)
}

export async function interrupt({ name }: Named): Promise<void> {
  await (await hostFor('interrupt')).request('interrupt', { name })
  print(`Interrupted ${oneLine(name)}.`)
}

export async function stop({ name }: Named): Promise<void> {
  await (await hostFor('stop')).request('stop', { name })
  print(`${oneLine(name)} has stopped. \`swarm spawn ${oneLine(name)}\` starts it again.`)
}

export async function mode({ name, mode: wanted }: Named & { mode: string }): Promise<void> {
  await (await hostFor('mode')).request('mode', { name, mode: wanted })
  print(`${oneLine(name)} is now in ${wanted} mode.`)
}
