// Run documents for the browser tests.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

export const sha = (name) => createHash("sha1").update(`${name}`).digest("hex");
export const short = (name) => sha(name).slice(0, 8);

export const nights = 24;
export const [h100, a100] = ["NVIDIA H100 80GB HBM3", "NVIDIA A100-SXM4-80GB"];

/** The last night was two hours ago. */
export function run(night, results, { device = h100, driver = "570.86", ...commit } = {}) {
  const started = Date.now() - ((nights - night) * 24 + 2) * 3_600_000;
  return {
    format: "warpwatch-run/1",
    started_at: new Date(started).toISOString(),
    commit: {
      sha: sha(night),
      branch: "main",
      subject: `Night ${night}`,
      ancestors: [sha(night - 1)],
      ...commit,
    },
    device: { name: device, kind: "gpu", driver },
    environment: { toolkit: "13.0" },
    source: { program: "build/bin/warpwatch-bench", labels: [] },
    results,
  };
}

/** From -1 to 1, and the same for the same arguments. */
const jitter = (...seed) => Number.parseInt(sha(seed).slice(0, 4), 16) / 0x8000 - 1;

export function result(policy, ns, more = {}) {
  const spread = (index) => 0.01 * (jitter(ns, index) + jitter(index, ns));
  const half = Array.from({ length: 20 }, (_, index) => spread(index));
  // Symmetric, so that the median is `ns`.
  const samples_ns = half.flatMap((by) => [ns * (1 + by), ns * (1 - by)].map(Math.round));
  return { benchmark: "rle_encode", policy, samples_ns, ...more };
}

const lookback = { algorithm: "lookback", lookback: { threads_per_block: 256, items: 14 } };
const lookahead = (stages) => ({ algorithm: "lookahead", lookahead: { stages, items: 16 } });

/** Lookahead starts slowly but runs faster, so it overtakes lookback past 2^20 elements. */
function rleState(night, device, T, elements, branchFactor) {
  const bytes = elements * (T === "I8" ? 2 : 5);
  const speed = device === h100 ? 1 : 0.6;
  const stages = night >= 12 && T === "I16" ? 1 : 3;
  const common = { axes: { T, Elements: `${elements}` }, bytes };
  const timed = (policy, start, perNs, more, factor = 1) => {
    const wobble = 1 + 0.002 * jitter(night, device, T, elements, start);
    return result(policy, (start + bytes / perNs / speed) * wobble * factor, {
      ...common,
      ...more,
    });
  };
  const ahead = [9000, stages === 1 ? 1500 : 2500, { policy_params: lookahead(stages) }];
  const back = [6000, 1200, { policy_params: lookback }];
  return [
    timed("default", ...(elements > 2 ** 20 ? ahead : back), branchFactor),
    timed("lookback", ...back),
    timed("lookahead", ...ahead),
    timed("cub", 8000, 1000, { role: "peer" }),
    timed("copy", 4000, 2800, { role: "ceiling" }),
  ];
}

function partitionState(night, device) {
  const common = { benchmark: "three_way_partition", axes: { T: "I32", Elements: "16777216" } };
  const wobble = 1 + 0.002 * jitter(night, device);
  const broken = night >= 22 && device === a100;
  const failure = { status: "wrong", message: "element 7 differs", samples_ns: [] };
  const late = night === nights && device === h100 ? 1.016 : 1;
  return [
    result("default", 90000 * wobble * late, {
      ...common,
      policy_params: lookback,
      ...(broken && failure),
    }),
    ...(device === h100
      ? [result("lookahead", 80000 * wobble, { ...common, policy_params: lookahead(2) })]
      : []),
  ];
}

function suite(night, device, branchFactor = 1) {
  const sizes = [2 ** 24, 2 ** 16, 2 ** 20, 2 ** 28];
  const rle = ["I16", "I8"].flatMap((T) =>
    sizes.flatMap((elements) => rleState(night, device, T, elements, branchFactor)),
  );
  return [...rle, ...partitionState(night, device)];
}

/**
 * Two GPUs over 24 nights. Night 12 retunes lookahead for I16, night 17 brings a driver, from night
 * 22 the partition is wrong on the A100, and on the last night it may be slower on the H100, where
 * lookahead has always outpaced its default. A branch leaves main at night 20.
 */
export function project() {
  const main = Array.from({ length: nights }, (_, index) => index + 1).flatMap((night) =>
    [h100, a100].map((device) =>
      run(night, suite(night, device), {
        device,
        driver: night < 17 ? "570.86" : "580.17",
        ...(night === 12 && { subject: "Use one stage for 16-bit keys" }),
      }),
    ),
  );
  const branch = [1, 2].map((step) =>
    run(20 + step, suite(20, h100, 1 - 0.1 * step), {
      driver: "580.17",
      sha: sha(`wide ${step}`),
      ancestors: [sha(step === 1 ? 20 : "wide 1")],
      branch: "wide-tiles",
      subject: `Widen the tiles, step ${step}`,
    }),
  );
  return [...main, ...branch];
}

/** The recorded runs of examples/history whose file names match. */
export function recorded(pattern) {
  const folder = new URL("../../examples/history/", import.meta.url);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json") && pattern.test(name))
    .flatMap((name) => JSON.parse(readFileSync(new URL(name, folder), "utf8")));
}

/** The runs of the nights from `first` to `last`, each with `resultsOf(night)`. */
export function history(first, last, resultsOf, more) {
  const all = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return all.map((night) => run(night, resultsOf(night), more));
}

export const untimed = (status, message) => ({ status, message, samples_ns: [] });

/** What quickstart leaves outside a checkout. */
export function firstRun() {
  const commit = { sha: "unknown", dirty: true, branch: null, subject: null, ancestors: [] };
  return [run(nights, suite(1, h100), commit)];
}

export const odd = {
  benchmark: "copy_β/T{ct}=pair<i8, i8> 50%+#1",
  subject: '<img src=x> & <b>bold</b> "quoted"',
  device: "GPU <0> & 'co' #1",
  axes: { constructor: "a&b=c", "T{ct}": "pair<i8, i8>" },
  policy: "__proto__",
};

/** Twice as slow from the sixth night. */
export function oddHistory() {
  const { benchmark, subject, device, axes, policy } = odd;
  return Array.from({ length: 10 }, (_, index) =>
    run(index + 1, [result(policy, index < 5 ? 5000 : 10000, { benchmark, axes })], {
      subject,
      device,
    }),
  );
}

/** A file of Google Benchmark: no policies, no bytes, and no samples but one time. */
export function googleBenchmarkFile(factor) {
  const row = (size) => ({
    name: `BM_sort/${size}`,
    run_name: `BM_sort/${size}`,
    run_type: "iteration",
    iterations: 1000,
    real_time: 0.25 * size * factor,
    cpu_time: 0.25 * size * factor,
    time_unit: "ns",
  });
  const context = {
    date: "2026-03-01T02:00:00+00:00",
    executable: "./sort_bench",
    num_cpus: 8,
    mhz_per_cpu: 3000,
  };
  return { context, benchmarks: [2, 64, 4096].map(row) };
}
