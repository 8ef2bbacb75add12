// A server that is empty, fails or hangs.
import assert from "node:assert/strict";
import { firstRun, oddHistory } from "../fixtures.mjs";
import { defaultColor, home, trend } from "../site.mjs";
import {
  audit,
  button,
  cards,
  comeBack,
  draws,
  hasCount,
  link,
  region,
  row,
  settled,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

export default {
  "the page's files stay within 200 kB": async () => {
    const size = async (name) => (await (await fetch(home + name)).arrayBuffer()).byteLength;
    const sizes = await Promise.all(["", "app.js", "app.css", "icon.svg"].map(size));
    const total = sizes.reduce((sum, one) => sum + one);
    assert.ok(total <= 200_000, `they are ${total} bytes`);
  },

  "a failed request says so and can be tried again": () =>
    visit(home, async (page, errors) => {
      const failure = { status: 500, json: { error: "the disk is full" } };
      await page.route(/v1\/trend/, (route) => route.fulfill(failure), { times: 1 });
      await page.goto(trend);
      await shows(page.getByRole("alert"), "not up to date: the disk is full");
      await button(page, "Try again").click();
      await draws(page, defaultColor);
      assert.match(errors.pop(), /status of 500/);
      await page.goto(`${trend}0`);
      await shows(page.getByRole("status"), "There are no results for rle_encode T=I16");
    }),

  "a server that hangs is reported until it answers again": () =>
    visit("about:blank", async (page) => {
      await page.clock.install();
      await page.goto(home);
      await hasCount(cards(page), 4);
      await page.route(/v1\/change-groups/, () => {});
      const refresh = () =>
        Promise.all([page.waitForRequest(/v1\/change-groups/), page.clock.fastForward(60_000)]);
      const alert = page.getByRole("alert");
      await refresh();
      await page.clock.fastForward(45_000);
      await shows(alert, "the server did not answer in 45 s");
      await refresh();
      assert.equal(await alert.count(), 1);
      await page.unrouteAll();
      await refresh();
      await hasCount(alert, 0);
    }),

  "an empty database says how to fill it, and a first run opens on the policies": () =>
    visitNew([], {}, async (page, server) => {
      await shows(page, "warpwatch-bench --quick --db test.db");
      await shows(page, "warpwatch import --db test.db");
      await hasCount(page.getByText("warpwatch push"), 0);
      await audit(page);
      server.command(["import", "-"], firstRun());
      await shows(page, "lookahead overtakes lookback between 2^20 and 2^24");
      await draws(page, defaultColor);
      await audit(page);
      await row(region(page, "8 states"), "I16").getByRole("cell").first().click();
      await shows(page, "At T=I16");
      assert.match(await row(page, "2^28").innerText(), /I8\s+2\^28\s+lookahead\s+is default/);
      await link(row(page, "2^28"), "trend").click();
      await region(page, "Figures").waitFor();
      await draws(page, defaultColor); // of one point
    }),

  "a lost server gives one banner, and trying again restores the whole page": () =>
    visitNew(oddHistory(), {}, async (page, server, errors) => {
      await settled(page);
      await server.pause();
      await comeBack(page);
      await shows(page.getByRole("alert"), "the server did not answer");
      await link(page.getByRole("navigation"), "SQL").click();
      await shows(page, "Cannot load the schema");
      assert.equal(await page.getByRole("alert").count(), 1);
      await server.resume();
      await button(page, "Try again").click();
      await hasCount(page.getByRole("alert"), 0);
      await page.locator(".schema").waitFor();
      for (const error of errors.splice(0)) assert.match(error, /net::ERR_/);
    }),
};
