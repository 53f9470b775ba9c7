export { storedHistory, storedView } from './stored.js'
export { watchView, type ViewWatch } from './watch.js'
