// How a result was measured, as a program and the arguments that measure only its state.
import type { FullResult, State } from "../api/types";
import { axisEntries, axisText } from "./axes";

export interface Invocation {
  /** A path, or a line for the shell. Undefined if the run does not say. */
  program?: string;
  /** The recorded options that shape the measurement, such as --tunings. */
  options: string[];
  /** Those options, and the ones that choose the state. */
  words: string[];
  /** The options with which warpwatch turned the program's results into this series. */
  reshaping: string[];
}

/** A run may say anything under "source", so only what has the right type is taken. */
function sourceOf(result: FullResult) {
  const source = Object(result.run_extra?.source);
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  const texts = (value: unknown) => (Array.isArray(value) ? value.map(String) : undefined);
  const [command, ...typed] = texts(source.command) ?? [];
  // Only the harness lists labels without being converted from another format.
  const labels = texts(source.labels);
  return {
    kind: text(source.format) ?? (labels && "harness"),
    name: text(source.name),
    program: text(source.program),
    command,
    typed: command ? typed : (texts(source.argv)?.slice(1) ?? []),
    labels: labels ?? [],
    policyAxis: text(source.policy_axis),
  };
}

type Source = ReturnType<typeof sourceOf>;

/** The name that the program itself knows: "PROGRAM/base" is its benchmark "base". */
function plainName({ benchmark }: State, { name, program }: Source): string {
  const prefix = `${name || program?.split(/[/\\]/).pop()}/`;
  return benchmark.startsWith(prefix) ? benchmark.slice(prefix.length) : benchmark;
}

/** Those that choose what to measure or where to write it, in any of the known programs. */
const choosing = new Set(
  `-a --axis -d --device --devices --policy --cache --only --shard --label --commit --branch
  --db --json --jsonbin --csv --md --markdown -q --quiet
  --benchmark_filter --benchmark_out --benchmark_out_format --benchmark_format`.split(/\s+/),
);

/** Splits a command line into options, each with its name, its value and its words as typed. */
function optionsOf(typed: string[]) {
  const groups: string[][] = [];
  for (const word of typed)
    if (/^-\D/.test(word) || !groups.length) groups.push([word]);
    else groups.at(-1)?.push(word);
  return groups.map((words) => {
    const [, name = "", attached] = /^(--[^=]*|-.)=?(.*)/s.exec(words[0] ?? "") ?? [];
    return { name, value: attached || words[1], words };
  });
}

/** For the harness and nvbench, the options that follow a -b apply to that benchmark alone. */
function shapingOptions(typed: string[], benchmark: string): [global: string[], own: string[]] {
  const scopes: { benchmark?: string; words: string[] }[] = [{ words: [] }];
  for (const { name, value, words } of optionsOf(typed))
    if (name === "-b" || name === "--benchmark") scopes.push({ benchmark: value, words: [] });
    else if (!choosing.has(name)) scopes.at(-1)?.words.push(...words);
  const own = scopes.length === 2 ? scopes[1] : scopes.find((one) => one.benchmark === benchmark);
  // These apply to every benchmark wherever they stand.
  const misplaced = scopes
    .slice(1)
    .filter((scope) => scope !== own)
    .flatMap((scope) => optionsOf(scope.words))
    .filter(({ name }) => /^--(tunings|quick|rounds|kill-after)$/.test(name));
  return [[...(scopes[0]?.words ?? []), ...misplaced.flatMap((o) => o.words)], own?.words ?? []];
}

const isHot = ([name, value]: [string, string]) => name === "Cache" && value === "hot";

function harnessChoice(axes: [string, string][], result: FullResult, policies: string[]) {
  // The harness adds the ceiling by itself, and knows no policy of that name.
  const named = result.role === "ceiling" ? [] : policies;
  return [
    ...axes.flatMap((axis) => (isHot(axis) ? ["--cache", "hot"] : ["-a", axis.join("=")])),
    ...named.flatMap((name) => ["--policy", name]),
    ...["-d", result.device_kind === "cpu" ? "host" : "gpu"],
  ];
}

function nvbenchChoice(axes: [string, string][], { policyAxis }: Source, policies: string[]) {
  // Its -a has no way to quote, so an axis with such a value is measured whole.
  const given = axes
    .filter((axis) => !isHot(axis) && !/[,[\]:=]/.test(axis.join("")))
    .map(([name, value]) => `${name}=${value.includes(".") ? axisText(value) : value}`);
  if (policyAxis) given.push(`${policyAxis}=[${policies.join(",")}]`);
  return given.flatMap((axis) => ["-a", axis]);
}

function googleChoice(results: FullResult[], benchmark: string) {
  const names = new Set(results.map((result) => `${result.extra?.run_name ?? benchmark}`));
  const patterns = [...names].map((name) => name.replace(/[\\^$.*+?()[{|]/g, "\\$&"));
  return [`--benchmark_filter=^(${patterns.join("|")})$`];
}

/** `rival` is another policy's result that should be measured beside this one. */
export function invocationOf(state: State, result: FullResult, rival?: FullResult): Invocation {
  const source = sourceOf(result);
  const { kind, command, typed, labels, policyAxis } = source;
  const program = command ?? source.program;
  const entries = axisEntries(state.axes);
  const axes = entries.filter(([name]) => !labels.includes(name));
  const reshaping = [
    ...entries.flatMap((axis) => (axes.includes(axis) ? [] : ["--label", axis.join("=")])),
    ...(policyAxis ? ["--policy-axis", policyAxis] : []),
  ];
  const benchmark = plainName(state, source);
  const results = rival ? [result, rival] : [result];
  const policies = results.map(({ policy }) => policy);
  const choices = new Map([
    ["harness", ["-b", benchmark, ...harnessChoice(axes, result, policies)]],
    ["nvbench", ["-b", benchmark, ...nvbenchChoice(axes, source, policies)]],
    ["google-benchmark", googleChoice(results, benchmark)],
  ]);
  // A line for the shell may choose benchmarks of its own, so it runs as it was typed.
  const choice = isShellLine(result) ? undefined : choices.get(kind ?? "");
  if (!choice) return { program, options: typed, words: typed, reshaping };
  const [global, own] = shapingOptions(typed, benchmark);
  return {
    program,
    options: [...global, ...own],
    words: [...global, ...choice, ...own],
    reshaping,
  };
}

/** Whether `warpwatch run` was given a line for the shell, rather than the path of a program. */
export const isShellLine = (result: FullResult) => /\s/.test(sourceOf(result).command ?? "");
