// Usage: node test/dashboard.test.mjs [PATTERN]
// Tests the dashboard in Chromium against the real server. Each file in topics/ exports its tests by
// name. PATTERN, a regular expression, chooses among "TOPIC: NAME".
import { readdir } from "node:fs/promises";
import { basename } from "node:path";
import { test } from "node:test";
import { shared } from "./site.mjs";
import { browser } from "./walk.mjs";

const wanted = new RegExp(process.argv[2] ?? "");
const topics = new URL("topics/", import.meta.url);

await test("the dashboard", async (suite) => {
  for (const file of await readdir(topics)) {
    const { default: claims } = await import(new URL(file, topics));
    for (const [claim, check] of Object.entries(claims)) {
      const name = `${basename(file, ".mjs")}: ${claim}`;
      if (wanted.test(name)) await suite.test(name, check);
    }
  }
});
await browser.close();
await shared.stop();
