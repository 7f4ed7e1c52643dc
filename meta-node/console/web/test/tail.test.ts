import assert from "node:assert/strict";
import { test } from "node:test";
import { type Arrivals, maxRows, type Tail, TailPosition, withArrivals } from "../src/logs/tail";
import { logEvent } from "./browser";

const eventsOf = (...ids: string[]) => ids.map((id) => logEvent(id));

function arrivals(fresh: number, skipped = 0): Arrivals {
  return { fresh: Array.from({ length: fresh }, (_, i) => logEvent(String(i))), skipped: { count: skipped, fromMs: 0, toMs: 0 } };
}

test("a new connection neither shows nor skips an event twice", () => {
  const position = new TailPosition();
  assert.equal(position.reconnect(), undefined);
  assert.deepEqual(position.take({ events: eventsOf("a", "b"), resume: "first" }).fresh, eventsOf("b", "a"));
  position.take({ events: eventsOf("c") });
  assert.equal(position.take({ skipped: 4, overlap: 5, resume: "second" }).skipped.count, 4);

  assert.equal(position.reconnect(), "second");
  assert.deepEqual(position.take({ events: eventsOf("c", "d") }).fresh, eventsOf("d"));
  assert.equal(position.take({ skipped: 6, overlap: 8 }).skipped.count, 2);
  assert.equal(position.take({ skipped: 3, overlap: 11 }).skipped.count, 3);
});

test("rows that were seen are displaced, and those that nobody saw are missed", () => {
  const fates = ({ events, arrived, displaced, missed }: Tail): unknown[] => [events?.length, arrived, displaced?.count, missed?.count];
  let tail = withArrivals({ arrived: 0, unseen: 0 }, arrivals(maxRows), true);
  assert.deepEqual(fates(tail), [maxRows, 0, undefined, undefined]);
  tail = withArrivals(tail, arrivals(maxRows - 10), false);
  assert.deepEqual(fates(tail), [maxRows, maxRows - 10, maxRows - 10, undefined]);
  tail = withArrivals(tail, arrivals(30, 7), false);
  assert.deepEqual(fates(tail), [maxRows, maxRows + 27, maxRows, 27]);
});

test("a line without events leaves the rows as they are, so that they are not drawn again", () => {
  const tail = withArrivals({ arrived: 0, unseen: 0 }, arrivals(2), true);
  assert.equal(withArrivals(tail, arrivals(0), true).events, tail.events);
});
