import type { Stats } from 'node:fs'

// The change time moves with every write, even one that keeps the size and sets the modified time back.
export const versionOf = ({ ino, ctimeMs, size }: Stats): string => `${ino} ${ctimeMs} ${size}`
