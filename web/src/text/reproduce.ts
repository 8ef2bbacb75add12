// The shell commands that measure a pair of results again, and that bisect between them.
import type { Change, FullResult, Pair, State } from "../api/types";
import { axisEntries, axisText } from "./axes";
import { shortCommit } from "./format";
import { quoted } from "./shell";

/** Where a run came from, if it says. */
interface Source {
  format?: string;
  name?: string;
  program?: string;
  labels?: string[];
  policy_axis?: string;
}

/** A run may say anything under "source", so only what has the right type is taken. */
function sourceOf(result: FullResult): Source {
  const source = Object(result.run_extra?.source);
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return {
    format: text(source.format),
    name: text(source.name),
    program: text(source.program),
    policy_axis: text(source.policy_axis),
    labels: Array.isArray(source.labels) ? source.labels : [],
  };
}

/** The name that the program itself knows: "PROGRAM/base" is its benchmark "base". */
function plainName({ benchmark }: State, result: FullResult): string {
  const { name, program } = sourceOf(result);
  const prefix = `${name || program?.split(/[/\\]/).pop()}/`;
  return benchmark.startsWith(prefix) ? benchmark.slice(prefix.length) : benchmark;
}

function harnessArguments(state: State, result: FullResult, policies: string[]): string[] {
  const { labels, program } = sourceOf(result);
  const axes = axisEntries(state.axes).flatMap(([name, value]) => {
    if (labels?.includes(name)) return ["--label", `${name}=${value}`];
    return name === "Cache" && value === "hot" ? ["--cache", "hot"] : ["-a", `${name}=${value}`];
  });
  // The harness adds the ceiling by itself, and knows no policy of that name.
  const named = result.role === "ceiling" ? [] : policies.flatMap((name) => ["--policy", name]);
  const device = result.device_kind === "cpu" ? "host" : "gpu";
  return [
    program ?? "build/bin/warpwatch-bench",
    "-d",
    device,
    "-b",
    plainName(state, result),
    ...axes,
    ...named,
  ];
}

function nvbenchArguments(state: State, result: FullResult, policies: string[]): string[] {
  const { labels, program, policy_axis } = sourceOf(result);
  const axes = axisEntries(state.axes)
    .filter(([name, value]) => !labels?.includes(name) && !(name === "Cache" && value === "hot"))
    .map(([name, value]) => `${name}=${value.includes(".") ? axisText(value) : value}`);
  if (policy_axis) axes.push(`${policy_axis}=[${policies.join(",")}]`);
  const name = plainName(state, result);
  return [program ?? "./benchmark", "-b", name, ...axes.flatMap((axis) => ["-a", axis])];
}

function googleArguments(state: State, result: FullResult): string[] {
  const name = `${result.extra?.run_name ?? plainName(state, result)}`;
  const pattern = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const program = sourceOf(result).program ?? "./benchmark";
  return [program, `--benchmark_filter=^${pattern}$`, "--benchmark_repetitions=10"];
}

/** Without a file it is a command for `warpwatch ab`, which tells the program where to write. */
function measure(state: State, result: FullResult, policies: string[], file?: string): string {
  const { format } = sourceOf(result);
  const line = (words: string[], output: string) => words.map(quoted).join(" ") + output;
  if (format === "google-benchmark")
    return line(googleArguments(state, result), file ? ` --benchmark_out=${file}` : "");
  if (format === "nvbench")
    return line(nvbenchArguments(state, result, policies), ` --jsonbin ${file ?? "{out}"}`);
  return line(harnessArguments(state, result, policies), file ? ` --json ${file}` : "");
}

function checkOut({ commit, dirty }: FullResult): string[] {
  if (commit === "unknown") return [];
  // A result of uncommitted changes can only be had from the checkout as it stands.
  return [
    `${dirty ? "" : `git switch --detach ${quoted(shortCommit(commit))} && `}cmake --build build`,
  ];
}

export function commandsFor(state: State, { before, after }: Pair): string {
  if (!before || before.policy !== after.policy) {
    const policies = before ? [after.policy, before.policy] : [after.policy];
    return [...checkOut(after), measure(state, after, policies, "result.json")].join("\n");
  }
  return [
    ...checkOut(before),
    measure(state, before, [before.policy], "before.json"),
    ...checkOut(after),
    measure(state, after, [after.policy], "after.json"),
    "warpwatch compare before.json after.json",
  ].join("\n");
}

/** For examples/ci/bisect, which asks the server at `url` about the change. */
export function bisectCommand(change: Change, after: FullResult, url: string): string {
  const { policy_axis } = sourceOf(after);
  const words = [
    "ci/bisect",
    change.id.slice(0, 8),
    "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel",
    measure(change, after, [after.policy]),
    ...(policy_axis ? ["--policy-axis", policy_axis] : []),
  ];
  return `export WARPWATCH_URL=${quoted(url)}\n${words.map(quoted).join(" ")}`;
}
