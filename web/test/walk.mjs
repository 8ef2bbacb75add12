// What the browser tests do on every page.
import assert from "node:assert/strict";
import axe from "axe-core";
import { launchBrowser, serve } from "./servers.mjs";

export const browser = await launchBrowser();

/** Any error in the browser's console fails the test, unless `walk` takes it out of `errors`. */
export async function visit(url, walk, options = {}) {
  const context = await browser.newContext({
    locale: "en-US",
    viewport: { width: 1360, height: 900 },
    ...options,
  });
  context.setDefaultTimeout(Number(process.env.WW_PATIENCE_MS ?? 90_000));
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  try {
    await page.goto(url);
    await walk(page, errors);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

/** With a server of its own. `options` are the server's, and `query` is that of the first page. */
export async function visitNew(runs, { query, ...options }, walk) {
  const server = await serve(runs, options);
  try {
    const url = query ? `${server.url}?${new URLSearchParams(query)}` : server.url;
    await visit(url, (page, errors) => walk(page, server, errors));
  } finally {
    await server.stop();
  }
}

export const region = (place, name) => place.getByRole("region", { name }).first();
export const link = (place, name) => place.getByRole("link", { name }).first();
export const button = (place, name) => place.getByRole("button", { name, exact: true }).first();
export const row = (place, text) => place.getByRole("row").filter({ hasText: text }).first();
export const cards = (page) => page.getByRole("article");
export const shows = (place, text) => place.getByText(text).first().waitFor();
export const choose = (page, label, option) =>
  page.getByLabel(label, { exact: true }).selectOption({ label: option });
export const parameter = (page, name) => new URL(page.url()).searchParams.get(name);

/** As when the reader returns to the tab. */
export const comeBack = (page) =>
  page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

export async function centreOf(locator) {
  await locator.waitFor();
  const box = await locator.boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export async function hasCount(locator, count) {
  if (count) await locator.nth(count - 1).waitFor();
  await locator.nth(count).waitFor({ state: "detached" });
}

/** Waits until nothing is loading. */
export async function settled(page) {
  await page.locator("main .await").first().waitFor();
  await hasCount(page.locator(".loading, [aria-busy=true]"), 0);
}

/** Waits until the first canvas does, or does not, have pixels in the colour of a line. */
export function draws(page, color, expected = true) {
  const probe = ([name, wanted]) => {
    const canvas = document.querySelector("canvas");
    if (!canvas) return false;
    const hex = getComputedStyle(document.body).getPropertyValue(name).trim().slice(1);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new DataView(data.buffer);
    const rgba = Number.parseInt(`${hex.length === 3 ? hex.replace(/./g, "$&$&") : hex}ff`, 16);
    let found = false;
    for (let at = 0; at < data.length && !found; at += 4) found = pixels.getUint32(at) === rgba;
    return found === wanted;
  };
  return page.waitForFunction(probe, [color, expected]);
}

/** No serious finding of axe-core, and nothing that makes the page scroll sideways. */
export async function audit(page) {
  await settled(page);
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const { findings, overflow } = await page.evaluate(async () => {
    // A page that was dimmed while it loaded has poor contrast until it has faded in.
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const { scrollWidth, clientWidth } = document.documentElement;
    return {
      findings: violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      overflow: scrollWidth - clientWidth,
    };
  });
  assert.deepEqual(findings, [], page.url());
  assert.equal(overflow, 0, page.url());
}
