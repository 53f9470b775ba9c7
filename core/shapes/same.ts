/** Makes every key required, so that a missing optional key is a difference too. It stops six levels down, since JSON has no end. */
type Filled<T, Levels extends 0[] = []> = Levels['length'] extends 6
  ? unknown
  : T extends (...args: never) => unknown
    ? T
    : T extends object
      ? { [Key in keyof T]-?: Filled<T[Key], [...Levels, 0]> }
      : T

type BothWays<A, B> = [A, B] extends [B, A] ? true : false

/** `true satisfies Same<z.output<typeof schema>, Interface>` compiles only while the two agree, key for key. */
export type Same<A, B> = BothWays<A, B> extends true ? BothWays<Filled<A>, Filled<B>> : false
