// cosmiconfig marks this class internal, so its version is pinned.
declare module 'cosmiconfig/dist/Explorer.js' {
  import type { CosmiconfigResult } from 'cosmiconfig'

  export class Explorer {
    constructor(options: object)
    search(dir: string): Promise<CosmiconfigResult>
    load(path: string): Promise<CosmiconfigResult>
  }
}
