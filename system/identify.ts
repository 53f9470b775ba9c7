import { readFileSync } from 'node:fs'

// In /proc/PID/stat, counted from the field after the program's name.
const STATE = 0
const START_TIME = 19

/** When a live process started. No other process has both its pid and this. */
export async function identifyProcess(pid: number): Promise<string | undefined> {
  if (process.platform !== 'linux') {
    const { execa } = await import('execa')
    const { stdout } = await execa('/bin/ps', ['-o', 'stat=,lstart=', '-p', String(pid)], {
      reject: false,
      env: { LC_ALL: 'C', TZ: 'UTC' },
    })
    return /^\s*[^Z\s]\S*\s+(.+)$/.exec(stdout)?.[1]?.trim()
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
    return fields[STATE] === 'Z' ? undefined : `${boot}:${fields[START_TIME]}`
  } catch {
    return undefined
  }
}
