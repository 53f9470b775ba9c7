import { userInfo } from 'node:os'

/** The name of the user who runs this process, or their id if passwd has no entry for it, as in a container. */
export function userName(): string {
  try {
    return userInfo().username
  } catch {
    return `uid ${process.getuid?.()}`
  }
}
