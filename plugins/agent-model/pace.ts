// Taken at load, so that a test's fake timers can't hold a reply back.
const { setImmediate: onNextLoop } = globalThis

const PER_LOOP = 8

const waiting: (() => void)[] = []
let passed = 0

/**
 * Lets a few callers through in each round of the event loop, in order. Hundreds of replies can end together,
 * and acting on them all in one round would keep keys, signals and requests waiting.
 */
export function pace(): Promise<void> | undefined {
  if (passed === PER_LOOP) return new Promise((resolve) => waiting.push(resolve))
  if (passed++ === 0) void admitInRounds()
  return undefined
}

async function admitInRounds(): Promise<void> {
  while (passed > 0) {
    await new Promise((resolve) => onNextLoop(resolve))
    const next = waiting.splice(0, PER_LOOP)
    passed = next.length
    for (const resolve of next) resolve()
  }
}
