// Only arrays and plain objects are walked. A schema may turn input into a Buffer or a URL, and those are left alone.
function isPlain(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null)
}

/** Freezes a value, so that one tap can't change what the next one sees. */
export function deepFreeze<T>(value: T): T {
  if (!isPlain(value) || Object.isFrozen(value)) return value
  Object.freeze(value)
  for (const inner of Object.values(value)) deepFreeze(inner)
  return value
}

/** A copy that can be changed, even if the original is frozen. */
export function deepCopy<T>(value: T): T {
  if (!isPlain(value)) return value
  if (Array.isArray(value)) return value.map(deepCopy) as T
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, deepCopy(inner)])) as T
}
