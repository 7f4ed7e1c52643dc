/** What /api/v1/digest answers, as far as the page reads it. */
export interface Digest {
  totals: Latency & { queries: number; fingerprints: number; filter_shapes: number; causes: number; client_errors: number; server_errors: number };
  /** The figure that the queries are ranked by. */
  sort: string;
  queries: Query[];
  filters: Filter[];
  errors: Cause[];
  timeline: { start?: string; step_ms: number; count: number[] | null; errors: number[] | null; total_ms: number[] | null };
  notes: string[] | null;
  comparison?: {
    since?: string;
    until?: string;
    totals: Digest["totals"];
    changes: Change[];
    fingerprints: number;
    new_errors: Cause[];
    new_causes: number;
  };
}

export interface Latency {
  total_ms: number;
  p50_ms: number;
  p95_ms: number;
  p99_ms: number;
  max_ms: number;
}

export interface Example {
  event_timestamp: string;
  rid?: string;
  message: string;
}

export interface Query extends Latency {
  fingerprint: string;
  collections?: string[];
  count: number;
  share: number;
  mean_hits: number;
  zero_hit_share: number;
  errors: number;
  from_shards?: number;
  exact: boolean;
  example: Example;
}

export interface Filter {
  fingerprint: string;
  count: number;
  distinct: number;
  repeat_share: number;
  total_ms: number;
  cached: boolean;
  advice: string;
}

export interface Cause {
  side: string;
  root_cause: string;
  reason: string;
  count: number;
  first: string;
  last: string;
  example: Example;
}

export interface Load {
  count: number;
  per_minute: number;
  ms_per_minute: number;
  p95_ms: number;
}

export interface Change {
  fingerprint: string;
  before: Load;
  after: Load;
}
