import type { Service } from '../../core/index.js'

export interface Background {
  /** Ends this host, so that a detached one resumes the run. Throws, and ends nothing, if that one would differ. */
  handOver(): void
}

/** `swarm up` provides it on a terminal. */
export const background: Service<Background> = { name: 'cli/background' }
