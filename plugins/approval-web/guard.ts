import { createHash, timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { secureHeaders } from 'hono/secure-headers'

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
const [SELF, NONE] = [["'self'"], ["'none'"]]

export const headers = secureHeaders({
  referrerPolicy: 'no-referrer',
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: ['data:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
})

/** The token is in every request's query. A cookie would also go to every other server on 127.0.0.1. */
export const guard =
  (token: string, port: number): MiddlewareHandler =>
  async (context, next) => {
    const { req } = context
    context.header('cache-control', 'no-store')
    const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`))
    const here = own.find(({ host }) => host === req.header('host'))
    if (!here) return context.text(`This page is served only as 127.0.0.1:${port}.`, 403)
    if ((req.header('origin') ?? here.origin) !== here.origin)
      return context.text('Other sites may not call this page.', 403)
    if (!timingSafeEqual(digest(req.query('token') ?? ''), digest(token)))
      return context.text('This link is incomplete, or from an earlier start. `swarm web` prints the current one.', 401)
    return next()
  }
