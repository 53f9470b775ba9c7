import { natsBackend } from 'swarmup/plugins'

export default [natsBackend({ servers: process.env.NATS_URL })]
