import units from "./units.json";

/** For each of Grafana's units, the suffixes and their sizes, from the smallest up. */
const scales: Record<string, Record<string, number>> = units;

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, useGrouping: false });

function scaleOf(value: number, unit = "short"): [suffix: string, size: number] {
  const steps = Object.entries(scales[unit] ?? {});
  return steps.findLast(([, size]) => size <= (Math.abs(value) || 1)) ?? steps[0] ?? ["", 1];
}

export function format(value: number | null | undefined, unit?: string): string {
  if (value === null || value === undefined) return "–";
  const [suffix, size] = scaleOf(value, unit);
  const scaled = value / size;
  if (scaled > 0 && scaled < 0.001) return `<0.001${suffix}`;
  return threeDigits.format(scaled || 0) + suffix;
}

/** Ticks that cover a range, and are round in the unit that they are shown in: 256 MiB is not round in bytes. */
export function ticksFor(min: number, max: number, unit: string | undefined, whole: boolean): number[] {
  const [, size] = scaleOf(max, unit);
  const minStep = Math.max((max - min) / size / 4, whole ? 1 / size : 0);
  const power = 10 ** Math.floor(Math.log10(minStep));
  const factors = whole ? [1, 2, 5] : [1, 2, 2.5, 5];
  const step = size * power * (factors.find((factor) => factor * power >= minStep) ?? 10);
  const first = Math.floor(min / step);
  return Array.from({ length: Math.ceil(max / step - 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}
