const REFERENCE = /^(?:\\?\$[A-Za-z_{(]|\$\d$|[<{[(`]|%[\w(]|~?\.{0,2}\/[\w.-]+\/[\w./-]*$)/
const STAND_IN =
  /^(?:(?:your|my|the|some|an?|new|old|test|fake|dummy|sample|db|api|access|auth|bearer|secret|token|key|pass|password|passwd|pwd?|value|here|string|none|null|nil|undefined|true|false|empty|todo|tbd|required|optional)(?:[-_ ]|$))+$/i
const INVITATION = /^(?:your|insert|enter)[-_ ]|[-_ ]here$|change[-_]?me|replace[-_]?me|placeholder|redacted/i

/** Whether a token has the right shape, but was blanked out or made for a manual. */
export const isMasked = (token: string): boolean => /x{8}|X{8}|\*{3}|\.{3}|…|EXAMPLE/.test(token)

/** Whether a value is the thing itself, and neither a placeholder nor a variable or file that holds it. */
export const isLiteral = (value: string): boolean =>
  /[^\Wx_]/i.test(value) && !isMasked(value) && ![REFERENCE, STAND_IN, INVITATION].some((form) => form.test(value))

/** Whether a bare value could be neither a word of a sentence nor an expression in code. */
export const isOpaque = (value: string): boolean =>
  value.length >= 6 && /\d|[!@#%^*+]./.test(value) && !/[([<]|^[a-z_]+\.[a-z_]/i.test(value) && isLiteral(value)
