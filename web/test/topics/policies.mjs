// Which policy wins.
import assert from "node:assert/strict";
import { h100, result, run } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, cards, hasCount, link, region, row, shows, visit, visitNew } from "../walk.mjs";

export default {
  "the policies' winner comes with its margin over the default": () =>
    visit(
      at({ page: "policies", device: h100, benchmark: "three_way_partition" }),
      async (page) => {
        assert.match(await row(page, "I32").innerText(), /lookahead\s+\+14\.3%/);
        await shows(page, "A candidate beats default in 1 of 1 state");
      },
    ),

  "the heat map of four long axes and five policies fits a laptop": () => {
    const policies = {
      default: "candidate",
      lookback: "candidate",
      lookahead: "candidate",
      cub: "peer",
      copy: "ceiling",
    };
    const results = [2 ** 25, 2 ** 27].flatMap((Elements) =>
      Object.entries(policies).map(([policy, role]) =>
        result(policy, 1000, {
          role,
          bytes: 2e6,
          axes: { Elements, MaxBufferSize: 8, MinBufferSizeRatio: 99, Randomize: 0 },
        }),
      ),
    );
    return visitNew([run(1, results)], {}, async (page) => {
      const table = region(page, "Table of states and policies");
      const { x, width } = await table.boundingBox();
      const peer = await table.getByRole("columnheader", { name: "cub" }).boundingBox();
      assert.ok(peer.x + peer.width <= x + width);
    });
  },

  "a tie is nobody's win": () => {
    const results = [1002, 1200].flatMap((ns, N) => [
      result("default", ns, { axes: { N } }),
      result("lookahead", ns, { axes: { N } }),
      result("lookback", 1000, { axes: { N } }),
    ]);
    return visitNew([run(1, results)], {}, async (page) => {
      await shows(page, "a tie");
      assert.match(await row(region(page, "Speed over"), "lookback").innerText(), /×\s+1$/);
    });
  },

  "an outpaced default of another algorithm is told by that field": () => {
    const timed = (policy, algorithm, ns) =>
      result(policy, ns, { policy_params: { algorithm, [algorithm]: { a: 1, b: 2, c: 3, d: 4 } } });
    const results = [timed("default", "lookahead", 2000), timed("lookback", "lookback", 1000)];
    return visitNew(
      [1, 2].map((night) => run(night, results)),
      {},
      async (page) => {
        await shows(cards(page), /^1\.99\d µs vs 99\d\.\d ns$/);
        await link(cards(page), "behind lookback").click();
        const rows = region(page, "What differs").getByRole("rowheader");
        await hasCount(rows, 1);
        await page.getByText("8 fields that only one of them has").click();
        await hasCount(rows, 9);
      },
    );
  },

  "without a default, the policies stand against a peer that ran": () =>
    visitNew(
      [
        run(1, [
          result("broadcasted", 900, { role: "alternative" }),
          result("cub", 1, { role: "peer", status: "skipped", samples_ns: [] }),
          result("cub_radix", 1000, { role: "peer" }),
        ]),
      ],
      {},
      (page) => region(page, "Speed over cub_radix").waitFor(),
    ),

  "a sweep of many variants is ranked, and only its winners are charted": () => {
    const variant = (items) =>
      `lookback,small_buffer.threads_per_block=256,items_per_thread=${items}`;
    const results = [1000, 2000].flatMap((N) =>
      Array.from({ length: 12 }, (_, items) =>
        result(items ? variant(items) : "default", N * (10 + Math.abs(items - 7)), { axes: { N } }),
      ),
    );
    return visitNew([run(1, results)], {}, async (page) => {
      const legend = page.locator(".legend button");
      await hasCount(legend, 2);
      assert.deepEqual(await legend.allInnerTexts(), ["default", variant(7)]);
      assert.equal(
        await region(page, "Speed over").getByRole("rowheader").nth(1).innerText(),
        variant(7),
      );
      await audit(page);
    });
  },
};
