import { cache } from './cache.js'
import { csv } from './csv.js'
import { duration } from './duration.js'
import { median } from './median.js'
import { pages } from './pages.js'
import { rename } from './rename.js'
import { settings } from './settings.js'
import { tags } from './tags.js'

/** The smallest first. */
export const JOBS = [pages, median, duration, csv, cache, settings, rename, tags]
