// Which variables a contained command gets.

// Whole words of a name, so that GIT_AUTHOR_NAME, KEYMAP and TOKENIZERS_PARALLELISM stay.
const SECRET_WORD =
  /(^|_)(key|keys|pass|passphrase|pat|jwt|auth|authorization|bearer|creds?|credentials?|cookie|dsn|webhook|extraheader|otp)(_|\d*$)|(token|secret|password|passwd|apikey|accesskey|secretkey|privatekey)s?(_|\d*$)|_pwd$/i
const SESSION =
  /^(SSH_AGENT_PID|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|XAUTHORITY|KRB5CCNAME|(BW|OP)_SESSION.*|.*_ASKPASS)$/
const SECRET_VALUE =
  /-----BEGIN [A-Z ]*PRIVATE KEY|\b(gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{20}|sk-[\w-]{20}|[sr]k_live_\w{10}|xox[abprs]-[\w-]{10}|npm_\w{36}\b|AKIA[A-Z\d]{16}|eyJ[\w-]{10,200}\.eyJ)|\bauthorization: |(^|;)\s*(password|accountkey)=|_authToken=/i
// A switch or a count, as in USE_AUTH=true or MAX_TOKENS=500.
const SETTING = /^(|true|false|yes|no|on|off|\d{1,3})$/i

export const isSecretName = (name: string): boolean =>
  SECRET_WORD.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/[^a-z\d]+/gi, '_'))

export const isSecret = (name: string, value: string): boolean =>
  (isSecretName(name) && !SETTING.test(value)) || SECRET_VALUE.test(value)

/** The text with its URLs still usable, but for their passwords and tokens. */
export const withoutUrlSecrets = (text: string): string =>
  text
    .replace(/(https?)?:\/\/([^\s/"']*)@/gi, (_all, web: string | undefined, login: string) => {
      // On the web a token may stand in the user's place.
      const user = web ? '' : login.split(':')[0]
      return `${web ?? ''}://${user ? `${user}@` : ''}`
    })
    .replace(/([?&])([\w-]+)=[^\s&"']+/g, (all, joint: string, name: string) =>
      isSecretName(name) || /^sig(nature)?$/i.test(name) ? `${joint}${name}=` : all,
    )

/** The environment without credentials. `allowed` names variables that pass as they are. */
export function withoutSecrets(env: Record<string, string>, allowed: string[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      if (allowed.includes(name)) return [[name, value]]
      const clean = withoutUrlSecrets(value)
      // Git refuses to run if one of these numbered pairs is missing.
      const pair = /^GIT_CONFIG_(KEY|VALUE)_(\d+)$/.exec(name)
      if (pair)
        return [[name, pair[1] === 'VALUE' && isSecret(env[`GIT_CONFIG_KEY_${pair[2]}`] ?? '', clean) ? '' : clean]]
      return SESSION.test(name) || isSecret(name, clean) ? [] : [[name, clean]]
    }),
  )
}
