// Where people's tools keep their logins.
import { delimiter, isAbsolute, join } from 'node:path'
import type { Swarm, System } from '../../core/index.js'
import { isSecret, withoutUrlSecrets } from './environment.js'

type Env = System['env']

const words = (text: string): string[] => text.trim().split(/\s+/)

// Of a folder that also holds a toolchain, such as .cargo, only the login is named.
const IN_HOME = words(`
  .ssh .gnupg .password-store .pki .netrc .authinfo .git-credentials .git-credential-cache .vault-token .1password
  .aws .azure .kube .minikube/profiles .oci .boto .s3cfg .gsutil .docker .dockercfg .databrickscfg .snowflake .dbt
  .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .fly/config.yml .wrangler/config .sentryclirc
  .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials .composer/auth.json .m2/settings-security.xml
  .ivy2/.credentials .sbt/.credentials .hex/hex.config .pub-cache/credentials.json .huggingface/token .kaggle
  .pgpass .my.cnf .mylogin.cnf .swarm .claude .claude.json .codex .gemini .qwen .copilot .cursor .continue .aider.conf.yml .env
  .bash_history .zsh_history .python_history .node_repl_history .psql_history .mysql_history
  .mozilla .thunderbird Library/Keychains Library/Cookies`)

const IN_CONFIG = words(`
  gh hub glab-cli git/credentials gcloud doctl hcloud rclone op sops netlify heroku stripe configstore .wrangler
  containers/auth.json helm/registry helm/repositories.yaml pypoetry/auth.toml composer/auth.json
  github-copilot claude anthropic goose opencode google-chrome chromium BraveSoftware`)

const IN_DATA = words(
  'keyrings kwalletd python_keyring uv/credentials gem/credentials opencode com.vercel.cli fish/fish_history',
)

/** What lies in the folder that a variable names. `.` is the folder or file itself. */
const BY_VARIABLE: Record<string, string[]> = {
  ...Object.fromEntries(
    words(`
      AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR AZURE_FEDERATED_TOKEN_FILE
      CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG DOCKER_CERT_PATH REGISTRY_AUTH_FILE
      GH_CONFIG_DIR GLAB_CONFIG_DIR GNUPGHOME PASSWORD_STORE_DIR NETRC PGPASSFILE TF_CLI_CONFIG_FILE SOPS_AGE_KEY_FILE
      CLAUDE_CONFIG_DIR CODEX_HOME HF_TOKEN_PATH HISTFILE SSH_AUTH_SOCK XAUTHORITY`).map((name) => [name, ['.']]),
  ),
  CARGO_HOME: ['credentials', 'credentials.toml'],
  COMPOSER_HOME: ['auth.json'],
  HF_HOME: ['token', 'stored_tokens'],
  // Not all of it: version managers such as fnm keep their links there.
  XDG_RUNTIME_DIR: words('bus systemd gnupg keyring gcr ssh-agent.socket openssh_agent containers podman docker.sock'),
}

const within = (folders: (string | undefined)[], names: string[]): string[] =>
  folders.flatMap((folder) => (folder && isAbsolute(folder) ? names.map((name) => join(folder, name)) : []))

/** The usual place is kept beside the one that XDG names: many tools ignore the variable. */
const xdg = (env: Env, variable: string, usual: string): (string | undefined)[] => [
  env[variable],
  ...within([env.HOME], [usual, 'Library/Application Support']),
]

/** The files, folders and sockets that hold logins, whether they exist or not. */
export const loginPaths = ({ system: { env }, paths }: Swarm): string[] => [
  join(paths.root, '.env'),
  ...within([env.HOME], IN_HOME),
  ...within(xdg(env, 'XDG_CONFIG_HOME', '.config'), IN_CONFIG),
  ...within(xdg(env, 'XDG_DATA_HOME', '.local/share'), IN_DATA),
  ...within(xdg(env, 'XDG_CACHE_HOME', '.cache'), ['huggingface/token', 'huggingface/stored_tokens', 'git/credential']),
  ...Object.entries(BY_VARIABLE).flatMap(([name, names]) => within(env[name]?.split(delimiter) ?? [], names)),
  '/run/secrets',
  '/var/run/secrets',
]

/** Files of settings that tools need, and that only sometimes hold a login too. */
interface SettingsFiles {
  /** The weakest first. */
  paths: string[]
  /** Each of these points the tool to another file. */
  variables: string[]
}

export function settingsFiles(env: Env): SettingsFiles[] {
  const config = (...names: string[]): string[] => within(xdg(env, 'XDG_CONFIG_HOME', '.config'), names)
  const home = (...names: string[]): string[] => within([env.HOME], names)
  const movable = (variables: string[], usual: string[]): SettingsFiles[] => {
    const moved = within(
      variables.map((name) => env[name]),
      ['.'],
    )
    return moved.length > 0
      ? [
          { paths: moved, variables },
          { paths: usual, variables: [] },
        ]
      : [{ paths: usual, variables }]
  }
  const others = words(`
    .yarnrc .yarnrc.yml .bunfig.toml .bundle/config .condarc .m2/settings.xml .gradle/gradle.properties
    .nuget/NuGet/NuGet.Config .curlrc .wgetrc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile`)
  return [
    ...movable(['NPM_CONFIG_USERCONFIG', 'npm_config_userconfig'], home('.npmrc')),
    ...movable(['PIP_CONFIG_FILE'], [...home('.pip/pip.conf'), ...config('pip/pip.conf')]),
    ...movable(['UV_CONFIG_FILE'], config('uv/uv.toml')),
    ...movable(['GOENV'], config('go/env')),
    ...movable(['GIT_CONFIG_GLOBAL'], [...config('git/config'), ...home('.gitconfig')]),
    ...[...home(...others), ...config('pnpm/rc', 'fish/config.fish')].map((path) => ({ paths: [path], variables: [] })),
  ]
}

// name=value, name: value, <name>value and fish's set -x name value. In .npmrc a registry's URL comes before the name.
const ASSIGNMENT =
  /^\s*(?:[#;]\s*)?(?:export\s+|set\s+-\w+\s+|<|\/\/\S*:(?=\w+\s*=))?"?([\w.-]+)"?\s*[=:> ]\s*(.*?)\s*$/

/** A file of settings without its logins. It is the same text if it has none. */
export const withoutLogins = (text: string): string =>
  withoutUrlSecrets(text)
    .split('\n')
    .filter((line) => {
      const [, name = '', value = line] = ASSIGNMENT.exec(line) ?? []
      const isProse = /^\s*[#;]/.test(line) && !line.includes('=')
      return !isSecret(isProse ? '' : name, value)
    })
    .join('\n')
