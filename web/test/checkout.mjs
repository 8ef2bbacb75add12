// A git repository with a benchmark, in which the tests run the commands that the pages print.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { cleanEnvironment, programs } from "./servers.mjs";

/** Stands in for Google Benchmark. Only with --large does its time follow the file `ns`. */
const benchmark = `#!/bin/sh
case "$*" in *--large*) ns=$(cat ns) ;; *) ns=100 ;; esac
[ -z "$BENCHMARK_OUT" ] || exec > "$BENCHMARK_OUT"
cat <<END
{"context": {"date": "2026-03-01T02:00:00+00:00", "num_cpus": 1}, "benchmarks": [{"name": "sort",
 "run_type": "iteration", "iterations": 9, "real_time": $ns, "cpu_time": $ns, "time_unit": "ns"}]}
END
`;

export const build = "mkdir -p build && install bench.sh build/bench";

/** One commit for each of the times. `shell` resolves to a script's exit code and its output. */
export async function checkoutWith(times) {
  const cwd = mkdtempSync(join(tmpdir(), "warpwatch-checkout-"));
  const env = { ...cleanEnvironment, PATH: programs + delimiter + cleanEnvironment.PATH };
  const shell = (script) =>
    new Promise((resolve) => {
      execFile("sh", ["-c", script], { cwd, env }, (error, out, err) =>
        resolve({ code: error?.code ?? 0, text: out + err }),
      );
    });
  writeFileSync(join(cwd, "bench.sh"), benchmark);
  const { text } = await shell(`git init -q -b main
    git config user.name Test && git config user.email test@example.com
    for ns in ${times.join(" ")}; do
      echo $ns > ns && git add . && git commit -q --allow-empty -m "Take $ns ns"
    done
    git rev-list --reverse HEAD`);
  const remove = () => rmSync(cwd, { recursive: true, force: true });
  return { commits: text.trim().split("\n"), shell, remove };
}
