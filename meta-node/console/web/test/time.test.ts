import assert from "node:assert/strict";
import { test } from "node:test";
import { explainBadTime, readTime, showSecond, showTime, zone } from "../src/time";
import { visit } from "./browser";

test("times are shown in the address's zone, or in UTC if the browser does not know it", () => {
  for (const [tz, shown] of [
    ["", "2026-01-31 09:00:00.250"],
    ["Asia/Kolkata", "2026-01-31 14:30:00.250"],
    ["America/St_Johns", "2026-01-31 05:30:00.250"],
    ["Mars/Olympus", "2026-01-31 09:00:00.250"],
  ]) {
    visit(`/?tz=${tz}`);
    assert.equal(showTime("2026-01-31T09:00:00.250Z"), shown);
  }
  assert.equal(zone(), "UTC");
  assert.equal(showSecond(0), "1970-01-01 00:00:00");
  assert.equal(showTime("soon"), "soon");
});

test("a time is read in the shown zone unless it names its own", () => {
  visit("/?tz=Europe/Berlin");
  for (const [text, utc] of Object.entries({
    "2026-01-31": "2026-01-30T23:00:00Z",
    " 2026-07-01 09:00 ": "2026-07-01T07:00:00Z",
    "2026-01-31T09:00:01,5": "2026-01-31T08:00:01.500Z",
    "2026-01-31 09:00Z": "2026-01-31T09:00:00Z",
    "2026-01-31 09:00 -05:00": "2026-01-31T14:00:00Z",
    "2026-03-29 01:59": "2026-03-29T00:59:00Z",
    "2026-03-29 03:00": "2026-03-29T01:00:00Z",
  })) {
    assert.equal(readTime(text, "shown"), Date.parse(utc), text);
  }
  assert.equal(readTime("2026-01-31 09:00", "UTC"), Date.parse("2026-01-31T09:00:00Z"));
});

test("a day whose midnight was skipped starts when the clocks do", () => {
  visit("/?tz=America/Santiago");
  assert.equal(showSecond(readTime("2024-09-08", "shown")), "2024-09-08 01:00:00");
});

test("a time that does not exist is refused with the reason", () => {
  visit("/?tz=Europe/Berlin");
  for (const [text, reason] of Object.entries({
    "2026-02-31": /no day 2026-02-31/,
    "2026-01-31 25:00": /no time 25:00/,
    "2026-03-29 02:30": /clocks of Europe\/Berlin skipped 02:30/,
  })) {
    assert.equal(readTime(text, "shown"), NaN);
    assert.match(explainBadTime(text) ?? "", reason);
  }
  assert.equal(explainBadTime("soon"), undefined);
  assert.equal(explainBadTime("2026-01-31"), undefined);
});
