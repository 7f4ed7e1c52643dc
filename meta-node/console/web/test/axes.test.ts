import assert from "node:assert/strict";
import { test } from "node:test";
import type uPlot from "uplot";
import { reportDrag, timeLabel } from "../src/widgets/axes";
import { visit } from "./browser";

test("a tick is as precise as its step, and midnight in the shown zone is a date", () => {
  visit("/?tz=Europe/Berlin");
  const ms = Date.parse("2026-01-31T09:00:30.250Z");
  const labels = [100, 1000, 60_000, 86_400_000].map((step) => timeLabel(ms, step));
  assert.deepEqual(labels, ["10:00:30.250", "10:00:30", "10:00", "2026-01-31"]);
  assert.equal(timeLabel(Date.parse("2026-01-31T23:00:00Z"), 60_000), "2026-02-01");
});

test("a drag reports its times, and a click reports nothing", () => {
  const dragsOf = (width: number): unknown[] => {
    const plot = { select: { left: 10, width }, cursor: { event: { shiftKey: true } }, posToVal: (x: number) => x * 1000, setSelect() {} };
    const drags: unknown[] = [];
    reportDrag(plot as unknown as uPlot, (...drag) => drags.push(drag));
    return drags;
  };
  assert.deepEqual(dragsOf(20), [[{ since: "1970-01-01T00:00:10.000Z", until: "1970-01-01T00:00:30.000Z" }, true]]);
  assert.deepEqual(dragsOf(3), []);
});
