// Run documents, and the real warpwatch program serving them from a temporary folder.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const program = join(process.env.WW_BIN ?? "../build/bin", "warpwatch");

export const sha = (night) => createHash("sha1").update(`${night}`).digest("hex");

export function run(night, results, { device = "H100", ...commit } = {}) {
  return {
    format: "warpwatch-run/1",
    started_at: new Date(Date.UTC(2026, 2, night, 2)).toISOString(),
    commit: {
      sha: sha(night),
      branch: "main",
      subject: `Night ${night}`,
      ancestors: [sha(night - 1)],
      ...commit,
    },
    device: { name: device },
    results,
  };
}

export function result(policy, ns, more = {}) {
  return {
    benchmark: "rle_encode",
    axes: { T: "I32", Elements: "16777216" },
    policy,
    bytes: 80e6,
    samples_ns: [0.999, 1, 1, 1, 1.001].map((factor) => Math.round(ns * factor)),
    ...more,
  };
}

export async function serve(runs) {
  const folder = mkdtempSync(join(tmpdir(), "warpwatch-test-"));
  const db = ["--db", join(folder, "test.db")];
  if (runs.length)
    execFileSync(program, ["import", ...db, "-"], { input: JSON.stringify(runs), stdio: "pipe" });

  const server = spawn(program, ["serve", ...db, "--listen", "127.0.0.1:0"]);
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  for await (const url of createInterface({ input: server.stdout })) return { url, stop };
  throw new Error(`the server did not start: ${server.stderr.read()}`);
}
