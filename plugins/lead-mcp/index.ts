export { serveLead } from './server.js'
export type { Project } from './session.js'
