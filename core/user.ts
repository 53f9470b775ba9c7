import { homedir, userInfo } from 'node:os'

// A user id need not have an entry in passwd, as in a container. Node then throws for its name, and without HOME for its folder.

/** The name of the user who runs this process, or else their id. */
export function userName(): string {
  try {
    return userInfo().username
  } catch {
    return `uid ${process.getuid?.()}`
  }
}

export function userHome(): string | undefined {
  try {
    return homedir() || undefined
  } catch {
    return undefined
  }
}
