import fs from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { scratch } from './project.js'

/** The value of a workflow expression. It knows only the forms that the example uses, and throws on others. */
export function evaluate(expression, context) {
  const term = (text) => {
    if (text === '!cancelled()') return true
    if (/^'[^']*'$/.test(text)) return text.slice(1, -1)
    if (!/^[\w.]+$/.test(text)) throw new Error(`Unknown expression: ${text}`)
    return text.split('.').reduce((value, key) => value?.[key], context) ?? ''
  }
  const values = expression
    .replace(/^\$\{\{|\}\}$/g, '')
    .split('&&')
    .map((part) => {
      const [left, operator, right] = part.trim().split(/ ([!=]=) /)
      return operator ? (term(left) === term(right)) === (operator === '==') : term(left)
    })
  return values.reduce((all, value) => all && value)
}

/**
 * Runs a workflow's jobs in order, each in folders of its own, and returns what became of each.
 * A `run` step goes to bash as it is written. `standIns` replace the others, by action or by step name.
 */
export async function runWorkflow(workflow, { github, secrets, env, tokenFor, standIns }) {
  const needs = {}
  for (const [name, job] of Object.entries(workflow.jobs)) {
    const isReady = !job.needs || needs[job.needs].result === 'success'
    const token = tokenFor(job.permissions ?? workflow.permissions)
    needs[name] =
      isReady && evaluate(job.if, { github, needs })
        ? await runJob(job, { github: { ...github, token }, secrets, needs }, env, standIns)
        : { result: 'skipped' }
  }
  return needs
}

async function runJob(job, given, shared, standIns) {
  const top = scratch()
  const [cwd, temp, home] = ['work', 'temp', 'home'].map((name) => join(top, name))
  for (const path of [cwd, temp, home]) fs.mkdirSync(path)
  const context = { ...given, runner: { temp }, steps: {} }
  const fill = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [
        key,
        String(value).replace(/\$\{\{.*?\}\}/g, (expression) => evaluate(expression, context)),
      ]),
    )
  const files = { GITHUB_OUTPUT: join(temp, 'output'), GITHUB_STEP_SUMMARY: join(temp, 'summary') }
  const ran = { result: 'success', log: '', summary: '', top, cwd }

  for (const step of job.steps) {
    const isDue =
      (ran.result === 'success' || step.if?.includes('cancelled()')) && (!step.if || evaluate(step.if, context))
    const state = (context.steps[step.id] = { outcome: isDue ? 'success' : 'skipped' })
    if (!isDue) continue
    const env = { ...shared, ...files, HOME: home, RUNNER_TEMP: temp, ...fill(job.env), ...fill(step.env) }
    const how = { cwd, env, extendEnv: false, stdin: 'ignore', all: true }
    const standIn = standIns[step.uses?.split('@')[0] ?? step.name]
    if (standIn || step.uses) {
      await standIn(fill(step.with), { token: given.github.token, run: execa(how) })
      continue
    }
    for (const file of Object.values(files)) fs.writeFileSync(file, '')
    const { failed, all } = await execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      ...how,
      reject: false,
    })
    const lines = fs.readFileSync(files.GITHUB_OUTPUT, 'utf8').split('\n')
    state.outputs = Object.fromEntries(lines.map((line) => line.split('=')))
    ran.log += `${all}\n`
    ran.summary += fs.readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8')
    if (failed) ran.result = state.outcome = 'failure'
  }
  return { ...ran, outputs: fill(job.outputs) }
}
