// The real warpwatch program on a temporary database, a proxy before it, and Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const programs = resolve(process.env.WW_BIN ?? "../build/bin");
const program = join(programs, "warpwatch");
const exitSkipped = 77;

/** Without the variables of warpwatch or of a CI. */
export const cleanEnvironment = {
  PATH: process.env.PATH,
  ASAN_OPTIONS: process.env.ASAN_OPTIONS ?? "",
};

/** Ends the process as skipped if there is none. $CHROMIUM names a browser outside $PATH. */
export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ||
    ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
      .find(existsSync);
  if (!executablePath) {
    process.stderr.write("skipped: there is no chromium in $PATH, and $CHROMIUM is not set\n");
    process.exit(exitSkipped);
  }
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export async function serveFile(db, { token, flags = [], listen = "127.0.0.1:0" } = {}) {
  const env = { ...cleanEnvironment, ...(token && { WARPWATCH_TOKEN: token }) };
  const server = spawn(program, ["serve", "--db", db, "--listen", listen, ...flags], {
    env,
  });
  const exited = once(server, "exit");
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  const stop = async () => {
    server.kill();
    await exited;
  };
  for await (const url of createInterface({ input: server.stdout }))
    return { url, stop, pid: server.pid };
  throw new Error(`the server did not start: ${log}`);
}

/**
 * `command` runs warpwatch on the same database, with `input` as JSON on its standard input.
 * `pause` ends the server, and `resume` starts it again at the same address with other options.
 */
export async function serve(runs, options) {
  const folder = mkdtempSync(join(tmpdir(), "warpwatch-test-"));
  const db = join(folder, "test.db");
  const command = (words, input) =>
    execFileSync(program, [...words, "--db", db], {
      input: JSON.stringify(input ?? ""),
      env: cleanEnvironment,
      stdio: "pipe",
      encoding: "utf8",
    });
  if (runs.length) command(["import", "-"], runs);
  let server = await serveFile(db, options);
  const resume = async (changed) => {
    server = await serveFile(db, { ...options, ...changed, listen: new URL(server.url).host });
  };
  const stop = async () => {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  return { url: server.url, folder, command, pause: () => server.stop(), resume, stop };
}

/** Passes on only what lies under a path prefix. */
export async function proxyTo(url) {
  const prefix = "/gpu/bench/";
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(prefix)) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const onward = request(url + incoming.url.slice(prefix.length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    return incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}
