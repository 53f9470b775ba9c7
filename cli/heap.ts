import { setFlagsFromString } from 'node:v8'

/**
 * V8 lets the heap reach four times what is live before it collects, and a large team's old contexts would fill that.
 * Only the `swarm` command does this: a program that uses the library keeps its own settings.
 */
export const keepHeapSmall = (): void => setFlagsFromString('--heap-growing-percent=100')
