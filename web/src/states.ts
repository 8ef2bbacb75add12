// Choosing among a device's states, which need not form a full grid or share their axes.
import type { Axes, State } from "./api";

const collator = new Intl.Collator("en", { numeric: true });

/** 0.25 before 0.5, and I8 before I16. */
export function naturalOrder(a: string, b: string): number {
  return Number(a) - Number(b) || collator.compare(a, b);
}

export function distinct(values: string[]): string[] {
  return [...new Set(values)].sort(naturalOrder);
}

/** Safe for an axis called "constructor". */
export function axisValue(axes: Axes, name: string): string | undefined {
  return Object.hasOwn(axes, name) ? axes[name] : undefined;
}

export function hasValues(state: State, wanted: Axes): boolean {
  return Object.entries(wanted).every(([name, value]) => axisValue(state.axes, name) === value);
}

function differences(a: Axes, b: Axes): number {
  const names = Object.keys({ ...a, ...b });
  return names.filter((name) => axisValue(a, name) !== axisValue(b, name)).length;
}

/** The first of those that differ from `wanted` on the fewest axes. */
export function nearestState(states: State[], wanted: Axes): State | undefined {
  const distances = states.map((state) => differences(state.axes, wanted));
  return states[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity))];
}
