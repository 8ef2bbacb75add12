// The dashboard in Chromium, against the real server. $CHROMIUM names a browser outside $PATH.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, get } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { result, run, serve, sha } from "./fixtures.mjs";

const exitSkipped = 77;
const executablePath =
  process.env.CHROMIUM ||
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
if (!executablePath) {
  process.stderr.write("skipped: there is no chromium in $PATH, and $CHROMIUM is not set\n");
  process.exit(exitSkipped);
}
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });

/** Twelve nights; from the eighth, a retuning makes the default 20% slower on I32. */
const history = Array.from({ length: 12 }, (_, index) => {
  const retuned = index + 1 >= 8;
  return run(index + 1, [
    result("default", 30000, { axes: { T: "I8", Elements: "1000" } }),
    result("default", retuned ? 60000 : 50000, { policy_params: { items: retuned ? 7 : 14 } }),
    result("cub", 90000, { role: "peer" }),
  ]);
});
const regressed = "?benchmark=rle_encode&axis.T=I32";

/** Any error in the browser's console fails the test. */
async function visit(runs, walk, options = {}) {
  const server = await serve(runs);
  const page = await browser.newPage({ locale: "en-US", ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  try {
    await walk(page, server.url, errors);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
    await server.stop();
  }
}

const region = (page, name) => page.getByRole("region", { name });
const shows = (place, text) => place.getByText(text).first().waitFor();

/** Waits until the canvas does, or does not, have pixels in the colour of the default policy. */
function drawsDefault(page, expected = true) {
  const probe = (wanted) => {
    const canvas = document.querySelector("canvas");
    const color = getComputedStyle(document.body).getPropertyValue("--line-0").trim();
    if (!canvas) return false;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new DataView(data.buffer);
    const rgba = Number.parseInt(`${color.slice(1)}ff`, 16);
    let found = false;
    for (let at = 0; at < data.length && !found; at += 4) found = pixels.getUint32(at) === rgba;
    return found === wanted;
  };
  return page.waitForFunction(probe, expected);
}

const claims = {
  "an empty database says how to fill it": () =>
    visit([], async (page, url) => {
      await page.goto(url);
      await shows(page, "warpwatch-bench --quick");
    }),

  "a newcomer's one dirty run is drawn and tabled": () => {
    const results = [
      result("default", 50000, { policy_params: { algorithm: "lookback", lookback: { n: 14 } } }),
      result("cub", 75000, { role: "peer" }),
      result("lookahead", 1, { status: "skipped", message: "needs sm_90", samples_ns: [] }),
    ];
    const commit = { sha: "unknown", dirty: true, branch: null, ancestors: [] };
    return visit([run(1, results, commit)], async (page, url) => {
      await page.goto(url);
      await drawsDefault(page);
      const figures = region(page, "Figures");
      await shows(figures, "commit unknown");
      await shows(figures, "skipped: needs sm_90");
      const row = figures.getByRole("row", { name: "default" });
      assert.match(await row.innerText(), /50\.00 µs\s+1\.600 TB\/s\s+1\.50×\s+0\.0%\s+5/);
      await row.getByText("lookback", { exact: true }).click();
      await shows(row, "lookback.n = 14");
    });
  },

  "a listed change leads to its series, marked at its commit": () =>
    visit(history, async (page, url) => {
      await page.goto(url);
      const change = region(page, "Changes").getByRole("row", { name: "20.0% slower" });
      assert.match(await change.innerText(), /policy\s+open, confirmed/);
      await change.getByText("policy").click();
      await shows(change, "items: 14 → 7");
      await change.getByRole("link", { name: "rle_encode Elements=2^24 T=I32" }).click();
      await shows(region(page, "Figures"), "Night 8");

      const mark = page.locator(".chart .placed .mark.slower.confirmed");
      const box = await mark.boundingBox();
      await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
      const tooltip = await page.getByRole("tooltip").innerText();
      assert.match(tooltip, new RegExp(`${sha(8).slice(0, 7)} Night 8`));
      assert.match(tooltip, /default\s+60\.00 µs\s+cub\s+90\.00 µs/);
    }),

  "the URL holds the view, and Back undoes a choice": () =>
    visit(
      [...history, run(1, [result("default", 7000)], { device: "A100" })],
      async (page, url) => {
        await page.goto(url);
        await page.getByLabel("T", { exact: true }).selectOption({ label: "I32" });
        await shows(region(page, "Trend"), "Elements=2^24 T=I32");
        await page.getByRole("button", { name: "Bandwidth" }).click();
        await page.getByRole("button", { name: "Earlier" }).click();
        await page.getByRole("button", { name: "default" }).click();
        await page.reload();
        await page.getByRole("img", { name: "Bandwidth of each policy" }).waitFor();
        await shows(region(page, "Figures"), "Night 11");
        await drawsDefault(page, false);
        await page.goBack();
        await drawsDefault(page);
        await page.getByLabel("Device").selectOption({ label: "A100" });
        await shows(region(page, "Figures"), "7.000 µs");
      },
    ),

  "a link to a state without results says so": () =>
    visit(history, async (page, url) => {
      await page.goto(`${url}?benchmark=rle_encode&axis.T=F64`);
      await shows(page.getByRole("status"), "There are no results for rle_encode T=F64");
    }),

  "odd names show literally and survive a link": () => {
    const benchmark = "copy_β/T{ct}=pair<i8, i8> 50%+#1";
    const subject = "<img src=x> & <b>bold</b>";
    const odd = result("__proto__", 5000, { benchmark, axes: { constructor: "a&b=c" } });
    return visit([run(1, [result("default", 1000), odd], { subject })], async (page, url) => {
      await page.goto(url);
      await page.getByLabel("Benchmark").selectOption({ label: benchmark });
      await page.reload();
      await shows(region(page, "Trend"), `${benchmark} constructor=a&b=c`);
      await shows(region(page, "Figures"), subject);
      await shows(region(page, "Figures"), "5.000 µs");
    });
  },

  "a failed request says so and can be tried again": () =>
    visit(history, async (page, url, errors) => {
      const failure = { status: 500, json: { error: "the disk is full" } };
      await page.route(/v1\/trend/, (route) => route.fulfill(failure), { times: 1 });
      await page.goto(url);
      await shows(page.getByRole("alert"), "Cannot load the trend: the disk is full");
      await page.getByRole("button", { name: "Try again" }).click();
      await drawsDefault(page);
      assert.match(errors.pop(), /status of 500/);
    }),

  "it fits a phone, and follows the colour scheme": () =>
    visit(
      history,
      async (page, url) => {
        await page.goto(url + regressed);
        await drawsDefault(page);
        await shows(region(page, "Changes"), "rle_encode");
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
        await page.emulateMedia({ colorScheme: "dark" });
        await drawsDefault(page);
      },
      { viewport: { width: 360, height: 740 } },
    ),

  "it works behind a proxy's path prefix": () =>
    visit(history, async (page, url) => {
      const prefix = "/gpu/bench/";
      const proxy = createServer((request, response) => {
        if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
        return get(url + request.url.slice(prefix.length), (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        );
      });
      await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
      await page.goto(`http://127.0.0.1:${proxy.address().port}${prefix}${regressed}`);
      await page.locator(".chart .mark").waitFor();
    }),
};

await test("the dashboard", async (suite) => {
  for (const [claim, check] of Object.entries(claims)) await suite.test(claim, check);
});
await browser.close();
