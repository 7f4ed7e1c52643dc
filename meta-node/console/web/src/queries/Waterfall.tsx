import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { capitalized, count, millis, shortNode } from "../figures";
import { EventList, useOpenRows } from "../logs/EventList";
import type { TracedRequest, TraceStep } from "../openapi";
import { showTime, zone } from "../time";
import { Icon } from "../widgets/Icon";

export function Waterfall({ request }: { request: TracedRequest }): VNode {
  const rows = useOpenRows();
  const steps = [request, ...request.steps];
  // The nodes' clocks differ, so a step may seem to start before its request.
  const from = Math.min(...steps.map((step) => step.offset_ms));
  const length = Math.max(1, ...steps.map((step) => step.offset_ms + step.qtime - from));
  const toneOf = (step: TraceStep): string => {
    if (step.status !== 0) return "error";
    if (step === request) return "other";
    return JSON.stringify(step) === JSON.stringify(request.slowest) ? "warn" : "info";
  };
  return (
    <section class="card" aria-label="Request">
      <header>
        <h2>{millis(request.qtime)}</h2>
        {request.status !== 0 && <span class="tag error">status {request.status}</span>}
        <code>{request.fingerprint}</code>
        <span class="dim hint">
          {request.collection} · {showTime(request.start)} {zone()}
        </span>
      </header>
      <p class="entry verdict">{capitalized(request.verdict)}</p>
      {request.partial && (
        <p class="banner warn">The line of the node that took the request is not in the store, so its time is that of its shards.</p>
      )}
      <table class="grid waterfall">
        <thead>
          <tr>
            <th>Phase</th>
            <th>Shard</th>
            <th>Node</th>
            <th class="n">Hits</th>
            <th class="n">Time</th>
            <th class="wide">
              <span>0</span>
              <span>{millis(length)}</span>
            </th>
          </tr>
        </thead>
        {steps.map((step) => (
          <StepRows step={step} tone={toneOf(step)} from={from} length={length} />
        ))}
      </table>
      {request.events.length > 0 && (
        <>
          <header>
            <h2>What else it logged</h2>
          </header>
          <EventList events={request.events} {...rows} />
        </>
      )}
    </section>
  );
}

function StepRows({ step, tone, from, length }: { step: TraceStep; tone: string; from: number; length: number }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <tbody class={open ? "open" : ""}>
      <tr class={tone}>
        <td>
          <button class="field" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name="right" />
            {step.phase ?? "the request"}
          </button>
        </td>
        <td title={step.core}>{step.phase && step.shard}</td>
        <td class="dim">{shortNode(step.node)}</td>
        <td class="n">{step.hits === undefined ? "" : count(step.hits)}</td>
        <td class="n">
          {tone === "warn" && <span class="tag warn">slowest</span>}
          {millis(step.qtime)}
        </td>
        <td class="wide">
          <span class="span" style={{ "--from": String((step.offset_ms - from) / length), "--share": String(step.qtime / length) }} />
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={6}>
            <div class="details">
              <pre>{step.message}</pre>
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}
