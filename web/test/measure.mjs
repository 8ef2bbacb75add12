// Usage: node test/measure.mjs SMALL.db LARGE.db [ROUNDS]
// Times the overview and a trend in Chromium on both databases, from the navigation to the frame
// that has the cards or the lines. measure.scale makes such databases.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchBrowser, serveFile } from "./servers.mjs";

const [small, large, rounds = "21"] = process.argv.slice(2);
if (!large) {
  process.stderr.write("usage: node test/measure.mjs SMALL.db LARGE.db [ROUNDS]\n");
  process.exit(2);
}

const print = (line) => process.stdout.write(`${line}\n`);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Runs in the page, before its own scripts. */
function noteWhenDrawn(selectors) {
  window.drawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!selectors.every((selector) => document.querySelector(selector))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function viewsOf(url) {
  const { states } = await (await fetch(`${url}api/v1/states?limit=1`)).json();
  const { benchmark, axes, devices } = states[0];
  const query = new URLSearchParams({ page: "trends", device: devices[0], benchmark });
  for (const [name, value] of Object.entries(axes)) query.set(`axis.${name}`, value);
  return {
    overview: [`${url}?page=overview`, [".tile", ".sparkline"]],
    trend: [`${url}?${query}`, [".marks"]],
  };
}

async function timeToDraw(context, [url, selectors]) {
  const page = await context.newPage();
  await page.addInitScript(noteWhenDrawn, selectors);
  await page.goto(url);
  const ms = await page.evaluate(() => window.drawn);
  await page.close();
  return ms;
}

const browser = await launchBrowser();
const context = await browser.newContext({
  locale: "en-US",
  viewport: { width: 1440, height: 900 },
});
const servers = [await serveFile(small), await serveFile(large)];
const views = await Promise.all(servers.map(({ url }) => viewsOf(url)));

for (const name of ["overview", "trend"]) {
  const times = [[], []];
  // The two take turns, so that a busy moment hits both. The first round warms them up.
  for (let round = 0; round <= Number(rounds); round++)
    for (const [index, view] of views.entries())
      times[index].push(await timeToDraw(context, view[name]));
  const [few, many] = times.map((all) => median(all.slice(1)));
  print(
    `${name}: ${few.toFixed(0)} ms and ${many.toFixed(0)} ms, ${(many / few).toFixed(2)} times as long`,
  );
}

const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${servers[1].pid}/status`, "utf8"))[1];
print(`the larger database's server: ${(peak / 1024).toFixed(0)} MB at most`);

const files = await Promise.all(
  ["", "app.js", "app.css", "icon.svg"].map(async (name) =>
    Buffer.from(await (await fetch(servers[0].url + name)).arrayBuffer()),
  ),
);
const kB = (buffers) => (buffers.reduce((sum, { length }) => sum + length, 0) / 1000).toFixed(0);
print(`bundle: ${kB(files)} kB, and ${kB(files.map((file) => gzipSync(file)))} kB gzipped`);

await browser.close();
await Promise.all(servers.map(({ stop }) => stop()));
