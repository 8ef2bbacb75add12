// Nested JSON, such as a policy's parameters, as a flat list of fields.
import type { Diff, Machine } from "../api/types";
import { none } from "./format";

export function valueText(value: unknown): string {
  if (value == null) return none;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** [dotted name, value] pairs, without the nulls. */
export function flatten(value: unknown, name = ""): [string, string][] {
  if (value == null) return [];
  if (typeof value !== "object" || Array.isArray(value)) return [[name, valueText(value)]];
  return Object.entries(value).flatMap(([key, item]) =>
    flatten(item, name ? `${name}.${key}` : key),
  );
}

export function differences(before: unknown, after: unknown): Diff {
  const [old, now] = [new Map(flatten(before)), new Map(flatten(after))];
  const names = [...new Set([...old.keys(), ...now.keys()])];
  return Object.fromEntries(
    names
      .filter((name) => old.get(name) !== now.get(name))
      .map((name) => [name, { old: old.get(name), new: now.get(name) }]),
  );
}

export const isOneSided = (field: Diff[string]) => field.old == null || field.new == null;

/** Fields that both sides have come first: where the algorithm differs, the rest only follow. */
export function diffEntries(diff: Diff) {
  return Object.entries(diff).sort(([, a], [, b]) => Number(isOneSided(a)) - Number(isOneSided(b)));
}

export function diffText(diff: Diff, most: number): string {
  const entries = diffEntries(diff);
  const shown = entries
    .slice(0, most)
    .map(([name, field]) => `${name}: ${valueText(field.old)} → ${valueText(field.new)}`);
  if (entries.length > most) shown.push(`and ${entries.length - most} more`);
  return shown.join(", ");
}

export function machineFacts({ environment, driver, card }: Machine): object {
  return { ...environment, driver, card };
}
