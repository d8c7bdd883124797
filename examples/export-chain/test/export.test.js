import assert from "node:assert/strict";
import { test } from "node:test";
import { newJob, ordersFor, toCsv } from "../src/export.js";
import { ORDERS } from "../src/orders.js";

test("a request needs a date", () => {
  assert.equal(newJob("a", { since: "soon" }), undefined);
});

test("an export holds the orders since its date", () => {
  const orders = ordersFor(newJob("a", { since: "2026-03-01" }), ORDERS);
  assert.deepEqual(orders, ORDERS.slice(1));
});

test("each order is one line under a heading", () => {
  assert.equal(toCsv(ORDERS.slice(0, 1)), "id,item,placed\n1,kettle,2026-02-27\n");
});
