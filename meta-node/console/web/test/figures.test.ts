import assert from "node:assert/strict";
import { test } from "node:test";
import { counted, millis, percent, shortClass, shortCount, shortNode } from "../src/figures";
import { tally, toggled } from "../src/lists";
import { toneOf, worstFirst } from "../src/overview/fleet";
import { shortfalls } from "../src/overview/ledger";

test("counts are whole up to ten thousand", () => {
  assert.deepEqual([0, 9999, 12_345, 2_500_000].map(shortCount), ["0", "9,999", "12.3K", "2.5M"]);
  assert.deepEqual(
    [0, 1, 1200].map((value) => counted(value, "event")),
    ["0 events", "1 event", "1,200 events"],
  );
});

test("a duration takes the unit that suits it", () => {
  const shown = [0, 1.26, 12.6, 1500, 119_000, 150_000, 5_400_000].map(millis);
  assert.deepEqual(shown, ["0 ms", "1.3 ms", "13 ms", "1.5 s", "119 s", "2.5 min", "1.5 h"]);
});

test("only a small share has a decimal", () => {
  assert.deepEqual([0, 0.004, 0.094, 0.096, 1].map(percent), ["0%", "0.4%", "9.4%", "10%", "100%"]);
});

test("names lose their package and their suffix", () => {
  assert.equal(shortClass("org.apache.solr.common.SolrException: no field a.b"), "SolrException: no field a.b");
  assert.equal(shortNode("my_solr1:8983_solr"), "my_solr1:8983");
});

test("lists are toggled and tallied in order", () => {
  assert.deepEqual([toggled(["a", "b"], "a"), toggled(["a"], "b")], [["b"], ["a", "b"]]);
  assert.equal(tally(["b", "a", "b"]).join(" "), "b,2 a,1");
});

test("an unknown state is an error, and the worst health comes first", () => {
  assert.deepEqual(["active", "recovering", "gone"].map(toneOf), ["good", "warn", "error"]);
  const sorted = worstFirst([{ health: "healthy" }, { health: "down" }, { health: "degraded" }]);
  assert.deepEqual(
    sorted.map(({ health }) => health),
    ["down", "degraded", "healthy"],
  );
});

test("filtered, expired and a few pending events leave the logs complete", () => {
  const ledger = {
    produced: 1010,
    indexed: 0,
    shed: 0,
    filtered: 5,
    rejected: 0,
    expired: 5,
    pending: 1000,
    missing: 0,
    filled: 0,
    duplicates: 0,
  };
  assert.deepEqual(shortfalls(ledger), []);
  assert.deepEqual(shortfalls({ ...ledger, missing: 2, pending: 1001, silent: 1 }), ["2 missing", "1,001 on their way", "1 node silent"]);
});
