import { type Changes, changed } from "./address";
import { noteUnread } from "./unread";

export interface LogEvent {
  id: string;
  event_timestamp: string;
  level?: string;
  cluster?: string;
  host?: string;
  node?: string;
  collection?: string;
  logger?: string;
  rid?: string;
  trace_id?: string;
  fingerprint?: string;
  pattern?: string;
  message?: string;
  stack?: string;
  [field: string]: unknown;
}

export type Service = "console" | "store" | "prometheus" | "cluster_exporter";

export class Failure extends Error {
  /** The service that does not answer. */
  down?: Service;
  /** Where the query cannot be read, from 1. */
  column?: number;
  /** Whether the same request may do better later. */
  mayPass = true;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function failureOf(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure(sentence(error instanceof Error ? error.message : String(error)));
}

type Params = Changes | URLSearchParams;

export function apiAddress(path: string, params: Params): string {
  return `/api/v1/${path}?${(params instanceof URLSearchParams ? params : changed(new URLSearchParams(), params)).toString()}`;
}

/** Returns the answer if it is a good one, and else throws a Failure. */
export async function call(path: string, params: Params, init: RequestInit): Promise<Response> {
  const response = await fetch(apiAddress(path, params), init).catch(() => undefined);
  if (response?.ok) {
    noteUnread(response);
    return response;
  }
  const told = (await response?.json().catch(() => undefined)) as { error?: string; down?: Service; column?: number } | undefined;
  if (!response || (!told && response.status >= 500)) throw Object.assign(new Failure("Run “helio status” on the meta node."), { down: "console" });
  throw Object.assign(new Failure(sentence(told?.error ?? `The console answered with status ${response.status}. Load the page again.`)), {
    down: told?.down,
    column: told?.column,
    mayPass: response.status === 503,
  });
}

export async function get<Reply>(path: string, params: Params, signal?: AbortSignal): Promise<Reply> {
  return (await (await call(path, params, { signal })).json()) as Reply;
}
