import { useEffect, useRef, useState } from "preact/hooks";
import { call, failureOf, type LogEvent, sentence } from "../api";
import { paramsOf, type Scope } from "./view";

/** How many rows a tail keeps, and the most that it takes in each second. */
export const maxRows = 500;

/** Some events that are not among the rows, with the earliest and the latest of their own times. */
export interface Absent {
  count: number;
  fromMs: number;
  toMs: number;
}

export interface Tail {
  /** The last to arrive is first. Undefined until the first answer. */
  events?: LogEvent[];
  /** Those that have arrived since it started, kept or not. */
  arrived: number;
  /** How many of the first rows came while nobody could see them. */
  unseen: number;
  /** Those that were never on the screen. */
  missed?: Absent;
  /** Those that were, and have made room for newer ones. */
  displaced?: Absent;
  trouble?: string;
}

interface Line {
  events?: LogEvent[];
  skipped?: number;
  skipped_span?: { since?: string; until?: string };
  resume?: string;
  overlap?: number;
  error?: string;
}

async function readLines(response: Response, each: (line: Line) => void): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + (lines[0] ?? "");
    rest = lines.pop() ?? "";
    for (const line of lines) each(JSON.parse(line) as Line);
  }
}

function absentOf(events: LogEvent[]): Absent {
  const times = events.map((event) => Date.parse(event.event_timestamp));
  return { count: events.length, fromMs: Math.min(...times), toMs: Math.max(...times) };
}

function joined(earlier: Absent | undefined, more: Absent): Absent | undefined {
  if (more.count === 0) return earlier;
  if (!earlier) return more;
  return { count: earlier.count + more.count, fromMs: Math.min(earlier.fromMs, more.fromMs), toMs: Math.max(earlier.toMs, more.toMs) };
}

/** Puts fresh events on top. Each event that has arrived is then a row, missed or displaced. */
function withArrivals(last: Tail, fresh: LogEvent[], skipped: Absent, isWatched: boolean): Tail {
  const all = [...fresh, ...(last.events ?? [])];
  const unseen = fresh.length + (isWatched ? 0 : last.unseen);
  return {
    events: fresh.length === 0 && last.events ? last.events : all.slice(0, maxRows),
    arrived: last.arrived + (last.events ? fresh.length + skipped.count : 0),
    unseen: isWatched ? 0 : Math.min(unseen, maxRows),
    missed: joined(joined(last.missed, skipped), absentOf(all.slice(maxRows, unseen))),
    displaced: joined(last.displaced, absentOf(all.slice(Math.max(maxRows, unseen)))),
  };
}

/** Follows the scope that it is first given, and takes up where it was after a break. The function forgets what was missed. */
export function useTail(scope: Scope, isPaused: boolean): [Tail, () => void] {
  const [tail, setTail] = useState<Tail>({ arrived: 0, unseen: 0 });
  const paused = useRef(isPaused);
  paused.current = isPaused;
  useEffect(() => {
    const abort = new AbortController();
    let resume: string | undefined;
    let passed = new Set<string>();
    // A new connection starts a little before the old one ended, so it brings or skips this many events a second time.
    let overlap = 0;
    let repeatsToCome = 0;
    const take = ({ events = [], ...line }: Line): void => {
      const fresh = events.filter(({ id }) => !passed.has(id)).reverse();
      for (const { id } of events) passed.add(id);
      if (passed.size > 100_000) passed = new Set([...passed].slice(-50_000));

      repeatsToCome = Math.max(repeatsToCome - (events.length - fresh.length), 0);
      const skippedAgain = Math.min(line.skipped ?? 0, repeatsToCome);
      repeatsToCome = line.overlap === undefined ? repeatsToCome - skippedAgain : 0;
      const skipped = {
        count: (line.skipped ?? 0) - skippedAgain,
        fromMs: Date.parse(line.skipped_span?.since ?? ""),
        toMs: Date.parse(line.skipped_span?.until ?? ""),
      };
      // The first line's events are from before the tail's start.
      overlap = line.overlap ?? (resume ? overlap + fresh.length + skipped.count : 0);
      resume = line.resume ?? resume;

      const isWatched = !paused.current && !document.hidden;
      setTail((last) => ({ ...withArrivals(last, fresh, skipped, isWatched), trouble: line.error && sentence(line.error) }));
    };
    const follow = async (): Promise<void> => {
      while (!abort.signal.aborted) {
        repeatsToCome = overlap;
        const params = { ...paramsOf({ ...scope, until: "" }), most: String(maxRows), resume };
        const trouble = await call("logs/tail", params, { signal: abort.signal }).then(
          (response) => readLines(response, take).catch(() => undefined),
          (error: unknown) => failureOf(error).message,
        );
        setTail((last) => ({ ...last, trouble: trouble ?? "The connection to the console has ended." }));
        await new Promise((resolve) => setTimeout(resolve, 2000));
      }
    };
    void follow();
    return () => abort.abort();
  }, []);
  // A short look between two pauses may fall between two lines.
  useEffect(() => setTail((last) => ({ ...last, unseen: 0 })), [isPaused]);
  return [tail, () => setTail((last) => ({ ...last, missed: undefined }))];
}
