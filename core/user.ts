import { homedir } from 'node:os'

/** Node throws for a user who has neither HOME nor an entry in passwd, as in a container. */
export function userHome(): string | undefined {
  try {
    return homedir() || undefined
  } catch {
    return undefined
  }
}
