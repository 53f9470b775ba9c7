/** The exact rules for a call, as a line. A config reads them more widely than "always" does if the command has a `*`. */
export const rulesToPaste = (rules: string[]): string =>
  rules.join(', ') +
  (rules.some((rule) => /^(Bash|Unsandboxed)\(.*\*/s.test(rule))
    ? ' (in a config, its * may match other words too)'
    : '')
