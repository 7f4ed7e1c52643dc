import type { VNode } from "preact";
import { linkTo } from "../address";
import type { Fact, Finding } from "../openapi";
import { showRange } from "../range";
import { showSecond } from "../time";

export function FindingCard({ finding, rank }: { finding: Finding; rank: number }): VNode {
  const where = [finding.cluster, finding.collection, finding.node ?? finding.host].filter(Boolean).join(" · ");
  const advice = finding.advice.split(/`(helio [a-z ]+)`/).map((piece, i) => (i % 2 === 1 ? <code>{piece}</code> : piece));
  return (
    <section class="card finding" id={`finding-${rank}`} aria-label={finding.cause}>
      <header>
        <h2>
          {rank}. {finding.title}
        </h2>
        <span class="tag error">{finding.cause}</span>
        <span class="dim hint">
          {where} · {finding.times > 1 && `${finding.times} times, `}
          {showRange(finding)}
        </span>
      </header>
      <div class="pair">
        <div>
          <p class="verdict">{finding.summary}</p>
          <p class="fix">
            <strong>Fix.</strong> {advice}
          </p>
          {finding.symptoms && <Facts title="Symptoms" facts={finding.symptoms} />}
        </div>
        <Facts title="Evidence" facts={finding.evidence} />
      </div>
    </section>
  );
}

function destination(link: string): string {
  const [, page] = link.split(/[/?]/);
  return { dashboards: "Chart", queries: "Queries", runbooks: "Runbook" }[page ?? ""] ?? "Logs";
}

export function Facts({ title, facts }: { title: string; facts: Fact[] }): VNode {
  return (
    <div class="facts">
      <h3>{title}</h3>
      <ol>
        {facts.map(({ text, time, quote, link }) => (
          <li>
            {time && (
              <time class="dim" title={showSecond(time)}>
                {showSecond(time).slice(11)}
              </time>
            )}
            <div>
              {text}
              {quote && <pre title={quote}>{quote}</pre>}
            </div>
            {link && <a href={linkTo(link)}>{destination(link)}</a>}
          </li>
        ))}
      </ol>
    </div>
  );
}
