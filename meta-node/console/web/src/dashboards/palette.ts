const size = 8;

/** The colour that each name was first given on this page, so that a node looks the same in every chart. */
const firstSlots = new Map<string, number>();

/** Returns a function that colours the lines of one chart. Distinct colours in a chart come before the same colour across charts. */
export function palette(names: string[]): (name: string) => string {
  const slots = new Map<string, number>();
  const isFree = (slot: number): boolean => ![...slots.values()].includes(slot);
  for (const name of names) {
    const slot = firstSlots.get(name);
    if (slot !== undefined && isFree(slot)) slots.set(name, slot);
  }
  for (const name of names.filter((other) => !slots.has(other))) {
    const slot = [...Array(size).keys()].find(isFree) ?? 0;
    slots.set(name, slot);
    if (!firstSlots.has(name)) firstSlots.set(name, slot);
  }
  return (name) => `series-${slots.get(name) ?? 0}`;
}
