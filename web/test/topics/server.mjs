// A server that is empty, fails or hangs.
import assert from "node:assert/strict";
import { firstRun } from "../fixtures.mjs";
import { defaultColor, home, trend } from "../site.mjs";
import {
  audit,
  button,
  cards,
  draws,
  hasCount,
  link,
  region,
  row,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

export default {
  "a failed request says so and can be tried again": () =>
    visit(home, async (page, errors) => {
      const failure = { status: 500, json: { error: "the disk is full" } };
      await page.route(/v1\/trend/, (route) => route.fulfill(failure), { times: 1 });
      await page.goto(trend);
      await shows(page.getByRole("alert"), "Cannot load the trend: the disk is full");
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
      const alert = region(page, "Changes").getByRole("alert");
      await refresh();
      await page.clock.fastForward(45_000);
      await shows(alert, "Cannot load the changes: the server did not answer in 45 s");
      await refresh();
      assert.equal(await alert.count(), 1);
      await page.unrouteAll();
      await refresh();
      await hasCount(alert, 0);
    }),

  "an empty database says how to fill it, and a first run opens on the policies": () =>
    visitNew([], {}, async (page, server) => {
      await shows(page, "warpwatch-bench --quick");
      await audit(page);
      server.command(["import", "-"], firstRun());
      await page.reload();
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
};
