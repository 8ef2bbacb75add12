// In words, which candidate leads at which sizes.
import type { Result } from "../api/types";
import type { Policy } from "../charts/policies";
import type { Words } from "../text/format";
import { areTwins, candidates, differ, type Row, resultOf } from "./contest";

/** The candidates at one size. */
interface Standing {
  row: Row;
  size: string;
  /** Those that are not clearly slower than the fastest. */
  front: string[];
  /** The only one of them, apart from a `default` that keeps up with it. */
  leader?: string;
  /** Whether the leader is clearly ahead of every other, its own other names aside. */
  alone: boolean;
}

const list = (words: string[]) => new Intl.ListFormat("en-GB").format(words);

const sentence = (clauses: string[]) => (clauses.length ? `${clauses.join("; ")}.` : undefined);

function standingOf(row: Row, size: string): Standing {
  const all = candidates(row);
  const [best] = all;
  const front = all.filter((one) => best && (areTwins(one, best) || !differ(best, one)));
  const named = front.length > 1 ? front.filter(({ policy }) => policy !== "default") : front;
  const leader = named.length === 1 ? named[0] : undefined;
  const alone = front.every((one) => leader && areTwins(one, leader));
  return { row, size, front: front.map(({ policy }) => policy), leader: leader?.policy, alone };
}

const isTimed = (result?: Result) => result?.value != null;

/** For the candidates that are in front at every size, if there are any. */
function throughoutText(standings: Standing[], names: string[]): string | undefined {
  const always = names.filter((name) => standings.every(({ front }) => front.includes(name)));
  if (!always.length) return undefined;
  if (always.length === names.length) return "No candidate is clearly ahead at any size.";
  const told = always.length > 1 ? always.filter((name) => name !== "default") : always;
  if (told.length > 1) return `${list(told)} lead or tie at every size.`;
  const strictly = standings.every(({ leader, alone }) => leader === told[0] && alone);
  return `${told[0]} ${strictly ? "leads" : "leads or ties"} at every size.`;
}

/** One overtakes another only where both have a time on both sides of the crossing. */
function crossingsText(standings: Standing[]): string | undefined {
  const led = standings.filter(({ leader }) => leader);
  const crossings = led.flatMap((now, index) => {
    const before = led[index - 1];
    return before && before.leader !== now.leader ? [[before, now] as const] : [];
  });
  const isBehind = ({ row, front }: Standing, policy = "") =>
    isTimed(resultOf(row, policy)) && !front.includes(policy);
  const real = crossings.every(([a, b]) => isBehind(a, b.leader) && isBehind(b, a.leader));
  const clauses = crossings.map(
    ([a, b]) => `${b.leader} overtakes ${a.leader} between ${a.size} and ${b.size}`,
  );
  return real ? sentence(clauses) : undefined;
}

function leadersText(standings: Standing[]): string | undefined {
  const leaders = new Set(standings.flatMap(({ leader }) => leader ?? []));
  const clauses = [...leaders].map((name) => {
    const own = standings.filter(({ leader }) => leader === name);
    const verb = own.every(({ alone }) => alone) ? "leads" : "leads or ties";
    return `${name} ${verb} at ${list(own.map(({ size }) => size))}`;
  });
  return sentence(clauses);
}

function gapsText(standings: Standing[], name: string, words: Words): string {
  const gaps = standings.filter(({ row }) => !isTimed(resultOf(row, name)));
  if (gaps.length === standings.length) return `${name} has no ${words.time} at any size.`;
  return gaps.length
    ? `${name} has no ${words.time} at ${list(gaps.map(({ size }) => size))}.`
    : "";
}

/** `sizes` names each of the rows, which are in order of size. Gaps are told for `charted` only. */
export function leadsText(
  rows: Row[],
  sizes: string[],
  charted: Policy[],
  words: Words,
): string | undefined {
  const entered = rows.flatMap(({ results }) => results.filter(({ role }) => role === "candidate"));
  const names = [...new Set(entered.map(({ policy }) => policy))];
  if (rows.length < 2 || names.length < 2) return undefined;
  const standings = rows.map((row, index) => standingOf(row, sizes[index] ?? ""));
  const gaps = names
    .filter((name) => charted.some(({ policy }) => policy === name))
    .map((name) => gapsText(standings, name, words));
  const lead =
    crossingsText(standings) ?? throughoutText(standings, names) ?? leadersText(standings);
  return [lead, ...gaps].filter(Boolean).join(" ");
}
