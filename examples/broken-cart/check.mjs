import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from './cart.mjs'

test('the total counts every unit', () => {
  assert.equal(total([{ cents: 250, quantity: 3 }]), 750)
})
