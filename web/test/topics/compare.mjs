// The pages of one commit and of two.
import assert from "node:assert/strict";
import { result, run, short } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, button, link, region, row, shows, visit, visitNew } from "../walk.mjs";

export default {
  "any two commits are compared": () =>
    visit(at({ page: "compare" }), async (page) => {
      await region(page, `Every series against ${short(23)}`).waitFor();
      await page.getByLabel("Base").fill(short(5));
      await page.getByLabel("New").fill("wide-tiles");
      await button(page, "Compare").click();
      await shows(region(page, "The environment differs"), "580.17");
      await page.getByRole("button", { name: /^faster/ }).click();
      await link(row(region(page, "Every series"), "T=I8"), "rle_encode").click();
      await shows(region(page, "The chosen series"), /−(19|20)\.\d% in time/);
      await audit(page);
    }),

  "a comparison lists what stays skipped last, with the reason": () => {
    const skipped = { status: "skipped", message: "needs sm_100", samples_ns: [] };
    const results = [result("cub", 1, skipped), result("default", 1000)];
    return visitNew(
      [1, 2].map((night) => run(night, results)),
      {},
      async (page, server) => {
        await page.goto(`${server.url}?page=compare`);
        await button(page, "skipped 1").waitFor();
        const last = region(page, "Every series").getByRole("row").last();
        await shows(last, "needs sm_100");
        await link(last, "rle_encode").click();
        await shows(region(page, "The chosen series"), "skipped: needs sm_100");
      },
    );
  },

  "series that are not judged come in the order of their sizes": () => {
    const results = [1048576, 512, 65536].map((N) => result("cub", 1000, { axes: { N } }));
    return visitNew(
      [run(1, [result("default", 1000)]), run(2, results)],
      {},
      async (page, server) => {
        await page.goto(`${server.url}?page=compare`);
        await button(page, "not judged 3").waitFor();
        assert.match(await region(page, "Every series").innerText(), /N=512.*N=2\^16.*N=2\^20/s);
      },
    );
  },
};
