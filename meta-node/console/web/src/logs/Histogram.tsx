import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count, counted, shortCount } from "../figures";
import { Bars, type Steps } from "../parts/Bars";
import { Loading } from "../parts/States";
import type { Loaded } from "../useLoaded";
import { bandOf, bands } from "./levels";
import { rescope } from "./view";

export interface Counts {
  total: number;
  /** Slow-log lines that are among the rows, and not counted because their request is. */
  repeats?: number;
  start?: string;
  step_ms: number;
  levels: Record<string, number[]>;
}

function stepsOf({ start = "", step_ms, levels }: Counts): Steps {
  const layers = bands.flatMap((band) => {
    const [first, ...others] = Object.entries(levels).filter(([level]) => bandOf(level) === band).map(([, values]) => values);
    return first ? [{ name: band.toUpperCase(), colour: band, values: first.map((value, i) => others.reduce((sum, other) => sum + (other[i] ?? 0), value)) }] : [];
  });
  return { start: Date.parse(start), stepMs: step_ms, layers };
}

/** `atLeast` is the number of rows, whose request can fall on the other side of a commit. */
export function Histogram({ counts: { value, error, loading }, atLeast }: { counts: Loaded<Counts>; atLeast: number }): VNode | null {
  const steps = useMemo(() => value && stepsOf(value), [value]);
  if (error) return <p class="banner warn">The events could not be counted. {error.message}</p>;
  if (!value || !steps) return <Loading what="the histogram" lines={5} />;
  if (!value.start || value.total === 0) return null;
  const { repeats = 0 } = value;
  const total = Math.max(value.total, loading ? 0 : atLeast - repeats);
  return (
    <Bars label="Events over time" steps={steps} format={shortCount} onDrag={(range) => rescope(range)}>
      <span class="total" role="status"><b>{count(total)}</b> {total === 1 ? "event" : "events"}</span>
      {repeats > 0 && <span class="dim">and {counted(repeats, "slow-log line")} for the same requests</span>}
    </Bars>
  );
}
