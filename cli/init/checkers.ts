import { manifestOf, type Project } from './project.js'

/** The project's own tools that would judge a TypeScript file at its top. */
export interface Checkers {
  /** tsc would not find `swarmup`. */
  lacksTypes: boolean
  eslint: boolean
  /** ESLint's parser refuses a file that no tsconfig includes, and no comment can stop that. */
  typedEslint: boolean
  prettier: boolean
  /** Prettier settles these even for a statement that it is told to ignore. */
  semicolons: boolean
}

const ENDINGS = ['js', 'mjs', 'cjs', 'ts', 'mts']
const configsOf = (tool: string): string[] => [
  `.${tool}rc`,
  ...['json', 'json5', 'yaml', 'yml', 'toml', ...ENDINGS].map((ending) => `.${tool}rc.${ending}`),
  ...ENDINGS.map((ending) => `${tool}.config.${ending}`),
]

export function checkersOf(project: Project): Checkers {
  const { dependencies, devDependencies } = manifestOf(project)
  const needs = (name: string): boolean => name in dependencies || name in devDependencies
  const uses = (tool: string): boolean => needs(tool) || configsOf(tool).some(project.has)
  const settings = (tool: string): string => [...configsOf(tool), 'package.json'].map(project.read).join('\n')
  return {
    lacksTypes: !needs('swarmup') && (needs('typescript') || project.has('tsconfig.json')),
    eslint: uses('eslint'),
    typedEslint: uses('eslint') && /\bproject(Service)?"?\s*:/.test(settings('eslint')),
    prettier: uses('prettier'),
    semicolons: uses('prettier') && !/\bsemi["']?\s*[:=]\s*false/.test(settings('prettier')),
  }
}
