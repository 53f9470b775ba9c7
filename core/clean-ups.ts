export type CleanUp = () => unknown

/** Runs clean-ups newest first. One that fails is reported, and the rest still run. */
export async function runCleanUps(cleanUps: CleanUp[], report: (error: unknown) => void): Promise<void> {
  for (let cleanUp = cleanUps.pop(); cleanUp; cleanUp = cleanUps.pop()) {
    try {
      await cleanUp()
    } catch (error) {
      report(error)
    }
  }
}
