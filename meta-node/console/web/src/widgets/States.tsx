import type { ComponentChildren, VNode } from "preact";
import type { Failure, Service } from "../api";

const outages: Record<Service, [title: string, rest: string]> = {
  console: ["The console does not answer", ""],
  store: ["The log store is down", "New logs wait in the queue. Cluster health, alerts and dashboards still work."],
  prometheus: ["Prometheus is down", "No alert can fire. Cluster health, logs and queries still work."],
  cluster_exporter: ["The cluster exporter is down", "Logs, queries and dashboards still work."],
};

export function Failed({ error }: { error: Failure }): VNode {
  const [title, rest] = error.down ? outages[error.down] : [];
  return (
    <div class="state failed">
      <div role="alert">
        {title && <h3>{title}</h3>}
        <p>{error.message}</p>
      </div>
      {error.retryable && <p class="dim">{rest} This page keeps trying.</p>}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** Grey lines in the place of what is coming. */
export function Loading({ what, lines = 8 }: { what: string; lines?: number }): VNode {
  return (
    <div class="skeleton" role="progressbar" aria-label={`Reading ${what}`}>
      {Array.from({ length: lines }, () => (
        <i />
      ))}
    </div>
  );
}
