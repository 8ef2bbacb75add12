// Which policy wins.
import assert from "node:assert/strict";
import { h100, history, result, run, short, untimed } from "../fixtures.mjs";
import { at } from "../site.mjs";
import {
  audit,
  cards,
  choose,
  hasCount,
  link,
  region,
  row,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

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

  "the sentence under the chart is true of crashes, ties and the default": () => {
    const [slow, fast, crashed] = [2000, 1000, 0];
    const cases = [
      [
        { lookahead: [fast, fast, crashed, crashed], lookback: [slow, slow, slow, slow] },
        "lookahead leads at 1 and 2; lookback leads at 3 and 4. lookahead has no time at 3 and 4.",
      ],
      [
        {
          default: [slow, slow, 500, 500],
          lookahead: [fast, fast, fast, fast],
          lookback: [slow, slow, slow, slow],
        },
        "default overtakes lookahead between 2 and 3.",
      ],
      [{ default: [slow, slow], lookahead: [fast, fast] }, "lookahead leads at every size."],
      [
        { default: [slow, 1002], lookahead: [fast, fast] },
        "lookahead leads or ties at every size.",
      ],
      [
        { default: [1002, 1002], lookahead: [fast, fast] },
        "No candidate is clearly ahead at any size.",
      ],
    ];
    const results = cases.flatMap(([times], index) =>
      Object.entries(times).flatMap(([policy, bySize]) =>
        bySize.map((ns, size) =>
          result(policy, ns, {
            benchmark: `b${index}`,
            axes: { N: size + 1 },
            ...(!ns && untimed("crashed")),
          }),
        ),
      ),
    );
    return visitNew([run(1, results)], {}, async (page) => {
      for (const [index, [, sentence]] of cases.entries()) {
        await choose(page, "Benchmark", `b${index}`);
        await page.getByText(sentence, { exact: true }).waitFor();
      }
    });
  },

  "states that the newest run lacks stay, marked with their commit": () => {
    const sized = (night) =>
      [1, 2, 3].slice(night - 1).map((N) => result("default", 1000, { axes: { N } }));
    return visitNew(history(1, 2, sized), { query: { page: "policies" } }, async (page) => {
      await shows(page, "The newest run lacks 1 state");
      await link(region(page, "of 3 states"), short(1)).waitFor();
    });
  },
};
