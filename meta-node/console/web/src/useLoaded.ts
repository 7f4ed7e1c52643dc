import { useEffect, useState } from "preact/hooks";
import { type Failure, failureOf } from "./api";

export interface Loaded<Value> {
  /** While it is loading, this is the value for the previous key. */
  value?: Value;
  error?: Failure;
  loading: boolean;
}

const retryMs = 3000;

/**
 * Loads a value whenever `key` changes, again after a retryable failure, and again after `refreshMs`, while the
 * tab is visible. An undefined key loads nothing. A failure removes the last value, so that it is never taken for a current one.
 */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  key: string | undefined,
  refreshMs?: number | ((value: Value) => number | undefined),
): Loaded<Value> {
  const [state, setState] = useState<{ key?: string; value?: Value; error?: Failure }>({});
  useEffect(() => {
    const abort = new AbortController();
    let timer: number | undefined;
    const later = (ms: number | undefined): void => {
      if (ms !== undefined) timer = window.setTimeout(() => (document.hidden ? later(Math.min(ms, 1000)) : void run()), ms);
    };
    const run = async (): Promise<void> => {
      const result = await load(abort.signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: failureOf(error) }),
      );
      if (abort.signal.aborted) return;
      setState({ ...result, key });
      if ("error" in result) later(result.error.retryable ? retryMs : undefined);
      else later(typeof refreshMs === "function" ? refreshMs(result.value) : refreshMs);
    };
    if (key !== undefined) void run();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key]);
  const loading = key === undefined || state.key !== key;
  return { value: state.value, error: loading ? undefined : state.error, loading };
}
