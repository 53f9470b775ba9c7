declare module 'js-yaml' {
  export const CORE_SCHEMA: object
  export function load(text: string, options: { schema: object }): unknown
  export function dump(value: unknown, options: { lineWidth: number }): string
}
