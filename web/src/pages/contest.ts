// Which policy wins a state.
import type { Measure, Policies, Result } from "../api/types";
import { costOf, usualReference } from "../charts/displays";
import { distinctPolicies, type Policy } from "../charts/policies";
import { noiseOf, type Words, wordsFor } from "../text/format";

export type Row = Policies["states"][number];

/** As the detector's floor: less is never called a win. */
const leastMargin = 0.01;

export const resultOf = (row: Row, policy: string) => row.results.find((r) => r.policy === policy);

/** How many times as fast as `reference` the policy is. */
export function speedUp(row: Row, policy: string, reference: string): number | undefined {
  const [own, other] = [costOf(resultOf(row, policy)), costOf(resultOf(row, reference))];
  return own && other ? other / own : undefined;
}

/** Only candidates compete: the others do other work, or are not ours to choose. */
export function candidates(row: Row): Result[] {
  return row.results
    .filter((result) => result.role === "candidate" && costOf(result))
    .sort((a, b) => (costOf(a) ?? 0) - (costOf(b) ?? 0));
}

/** Whether two results differ by more than the floor and the noise of either. */
export function differ(a: Result, b: Result): boolean {
  const noise = Math.max(noiseOf(a) ?? 0, noiseOf(b) ?? 0) / 2;
  return Math.abs((costOf(b) ?? 0) / (costOf(a) ?? 1) - 1) > Math.max(leastMargin, noise);
}

/** Whether they are one policy, perhaps under two names. */
export const areTwins = (a: Result, b: Result) =>
  a.params ? a.params === b.params : a.value === b.value;

export interface Win {
  winner: Result;
  /** How much more time the reference takes, as a fraction. */
  margin?: number;
  /** Whether that is more than the noise of either. */
  clear: boolean;
  /** The winner's parameters are the reference's. */
  same: boolean;
}

export function winOf(row: Row, reference: string): Win | undefined {
  const [best, other] = [candidates(row)[0], resultOf(row, reference)];
  if (!best) return undefined;
  // The default's other name says more.
  const isTwin = (result: Result) => result.policy !== "default" && areTwins(result, best);
  const winner = (best.policy === "default" && candidates(row).find(isTwin)) || best;
  const ratio = speedUp(row, winner.policy, reference);
  const same = winner === other || (winner.params !== null && winner.params === other?.params);
  const clear = !same && Boolean(costOf(other)) && differ(winner, other ?? winner);
  return { winner, margin: ratio && ratio - 1, same, clear };
}

/** The winner, if it is clearly ahead of every candidate that is not itself by another name. */
export function clearWinnerOf(row: Row): string | undefined {
  const winner = winOf(row, "default")?.winner;
  const next = winner && candidates(row).find((other) => !areTwins(other, winner));
  return winner && next && differ(winner, next) ? winner.policy : undefined;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** More than this are a sweep of variants, of which only the best are of interest. */
export const fewPolicies = 10;

const isVariant = ({ policy, role }: Policy) => role === "candidate" && policy !== "default";

/** In a sweep, the candidates go from the fastest to the slowest. */
function ranked(policies: Policy[], rows: Row[], reference: string): Policy[] {
  if (policies.length <= fewPolicies) return policies;
  const speed = ({ policy }: Policy) =>
    geometricMean(rows.flatMap((row) => speedUp(row, policy, reference) ?? [])) || 0;
  const variants = policies.filter(isVariant).map((policy) => ({ policy, speed: speed(policy) }));
  variants.sort((a, b) => b.speed - a.speed);
  return policies.map((policy) => (isVariant(policy) && variants.shift()?.policy) || policy);
}

export interface Contest {
  rows: Row[];
  policies: Policy[];
  /** The policy that the others are compared with. */
  reference: string;
  measure: Measure;
  words: Words;
  /** Ratios mean nothing for a metric that is not judged, or that is 0 for some policy. */
  comparable: boolean;
  /** Whether there are also several candidates, and so a winner. */
  contested: boolean;
}

/** `over` is the reference that the reader chose, if any. */
export function contestOf(rows: Row[], measure: Measure, over?: string): Contest {
  const all = rows.flatMap((row) => row.results);
  const valued = all.filter(({ value }) => value !== null);
  const named = distinctPolicies(all);
  const reference =
    [over, "default"].find((name) => named.some(({ policy }) => policy === name)) ??
    usualReference(valued.length ? distinctPolicies(valued) : named);
  const comparable = named.length > 1 && valued.every(costOf);
  return {
    rows,
    policies: ranked(named, rows, reference),
    reference,
    measure,
    words: wordsFor(measure.metric === "time"),
    comparable,
    contested: comparable && named.filter(({ role }) => role === "candidate").length > 1,
  };
}

/** In a sweep, only the candidates that win one of the rows. */
export function worthCharting(policies: Policy[], rows: Row[], reference: string): Policy[] {
  const winners = rows.map((row) => winOf(row, reference)?.winner.policy);
  const wanted = (one: Policy) => !isVariant(one) || [reference, ...winners].includes(one.policy);
  return policies.length <= fewPolicies ? policies : policies.filter(wanted);
}
