export const MAX_MEMBERS = 1000
export const MAX_MESSAGE_BYTES = 1024 * 1024
export const MAX_RESULT_CHARS = 30_000
export const MAX_SAVED_OUTPUT_CHARS = 16 * 1024 * 1024
export const MAX_RESTARTS = 3
export const HISTORY_PAGE = 50
export const STOP_GRACE_MS = 5000
export const TAP_LIMIT_MS = 30_000
