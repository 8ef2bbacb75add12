// Axes and their values: how they read and how they sort.
import type { Axes, State } from "../api/types";

export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

let declared: string[] = [];

/** Answers have axes in any order. Pages show them in this one, the project's. */
export function setAxisOrder(names: string[]) {
  declared = names;
}

function inOrder<T>(entries: [string, T][]): [string, T][] {
  return entries.sort(([a], [b]) => declared.indexOf(a) - declared.indexOf(b));
}

export const axisEntries = (axes: Axes) => inOrder(Object.entries(axes));

/** An axis may be called "constructor". */
export function axisValue(axes: Axes, name: string): string | undefined {
  return Object.hasOwn(axes, name) ? axes[name] : undefined;
}

/** Powers of two past 1024 as 2^24, and 0.00030000000000000003 as 0.0003; the rest as it was written. */
export function axisText(value: string): string {
  if (/^-?\d*\.\d{15,}(e-?\d+)?$/.test(value)) return `${Number(Number(value).toPrecision(12))}`;
  const bits = /^\d{1,20}$/.test(value) && Number(value) > 1024 ? BigInt(value).toString(2) : "";
  return /^10+$/.test(bits) ? `2^${bits.length - 1}` : value;
}

export function axesText(axes: Axes): string {
  const pairs = axisEntries(axes).map(([name, value]) => `${name}=${axisText(value)}`);
  return pairs.join(" ");
}

export const stateText = (state: State) => `${state.benchmark} ${axesText(state.axes)}`.trim();

/** NaN unless it is a number or a power of two. */
export function numberOf(value: string): number {
  const exponent = /^2\^(\d+)$/.exec(value)?.[1];
  return exponent ? 2 ** Number(exponent) : value.trim() ? Number(value) : Number.NaN;
}

/** Numbers by size. Words keep the suite's order, except that I8 comes before I16. */
function sorted(values: string[]): string[] {
  if (values.every((value) => Number.isFinite(numberOf(value))))
    return values.sort((a, b) => numberOf(a) - numberOf(b));
  const family = (value: string) => value.replace(/\d.*/s, "");
  const families = [...new Set(values.map(family))];
  return values.sort(
    (a, b) => families.indexOf(family(a)) - families.indexOf(family(b)) || naturalOrder(a, b),
  );
}

/** Each axis with its values in order. */
export function axisValues(states: { axes: Axes }[]): Map<string, string[]> {
  const found = new Map<string, Set<string>>();
  for (const { axes } of states)
    for (const [name, value] of Object.entries(axes))
      found.set(name, (found.get(name) ?? new Set<string>()).add(value));
  return new Map(inOrder([...found]).map(([name, values]) => [name, sorted([...values])]));
}

export function without(axes: Axes, name: string | undefined): Axes {
  return Object.fromEntries(Object.entries(axes).filter(([key]) => key !== name));
}

export function hasValues(axes: Axes, wanted: Axes): boolean {
  return Object.entries(wanted).every(([name, value]) => axisValue(axes, name) === value);
}

export const sameAxes = (a: Axes, b: Axes) => hasValues(a, b) && hasValues(b, a);

/** The first of the states that agree with `wanted` on the most axes. */
export function nearest<T extends { axes: Axes }>(states: T[], wanted: Axes): T | undefined {
  const pairs = Object.entries(wanted);
  const score = ({ axes }: T) =>
    pairs.filter(([name, value]) => axisValue(axes, name) === value).length +
    Number(sameAxes(axes, wanted));
  return states.reduce<T | undefined>(
    (best, state) => (best && score(best) >= score(state) ? best : state),
    undefined,
  );
}

/** The axes that could be a size: several values, all positive numbers. The largest comes first. */
export function sizeAxes(states: { axes: Axes }[]): [string, string[]][] {
  const largest = (values: string[]) => numberOf(values.at(-1) ?? "");
  return [...axisValues(states)]
    .filter(([, values]) => values.length > 1 && values.every((value) => numberOf(value) > 0))
    .sort(([, a], [, b]) => largest(b) - largest(a));
}

/** The largest size, which says most about a kernel. */
export function largestSize(states: { axes: Axes }[]): Axes {
  const [name, values] = sizeAxes(states)[0] ?? [];
  return name === undefined ? {} : { [name]: values?.at(-1) ?? "" };
}
