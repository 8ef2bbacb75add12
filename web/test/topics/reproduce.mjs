// The commands and links that lead from a change to its cause.
import assert from "node:assert/strict";
import { h100, result, run, sha, short } from "../fixtures.mjs";
import { audit, cards, link, parameter, region, shows, visitNew } from "../walk.mjs";

export default {
  "a change among several commits offers the command that bisects them": () => {
    const source = { format: "nvbench", program: "build/scan", policy_axis: "V" };
    const nights = [3, 6, 9, 12, 15, 18].map((night) => {
      const measured = (benchmark) =>
        result("flat", night < 12 ? 5000 : 9000, { benchmark, axes: { N: "8" } });
      const ancestors = [1, 2, 3].map((back) => sha(night - back));
      return [
        run(night, [measured("copy")], { ancestors }),
        { ...run(night, [measured("scan")], { ancestors }), source },
      ];
    });
    return visitNew(nights.flat(), {}, async (page, server) => {
      for (const [benchmark, ending] of [
        ["copy", "'build/bin/warpwatch-bench -d gpu -b copy -a N=8 --policy flat'"],
        [
          "scan",
          `'build/scan -b scan -a N=8 -a '\\''V=[flat]'\\'' --jsonbin {out}' --policy-axis V`,
        ],
      ]) {
        await page.goto(server.url);
        await link(cards(page), benchmark).click();
        const panel = region(page, "Find the commit");
        await shows(panel, ending);
        await shows(panel, `export WARPWATCH_URL=${server.url}`);
        await shows(panel, `ci/bisect ${parameter(page, "id").slice(0, 8)} 'cmake -B build`);
      }
      await audit(page);
    });
  },

  "links suit the forge, and commands the program that measured": () => {
    const source = { format: "nvbench", program: "./my bench", labels: ["Cuda"], policy_axis: "V" };
    const measured = result("flat", 1000, { benchmark: "copy", axes: { N: "8", Cuda: "13" } });
    return visitNew(
      [1, 2].map((night) => ({ ...run(night, [measured]), source })),
      {},
      async (page, server) => {
        const series = {
          device: h100,
          benchmark: "copy",
          "axis.N": 8,
          "axis.Cuda": 13,
          policy: "flat",
        };
        for (const [setting, range] of [
          [
            "https://gitlab.test/a/b.git",
            `https://gitlab.test/a/b/-/compare/${sha(1)}...${sha(2)}`,
          ],
          [
            "https://git.test/log?q={base}..{commit}",
            `https://git.test/log?q=${sha(1)}..${sha(2)}`,
          ],
        ]) {
          server.command(["settings", "forge", setting]);
          await page.goto(
            `${server.url}?${new URLSearchParams({ page: "commit", commit: short(2), ...series })}`,
          );
          assert.equal(await link(page, "Commit range").getAttribute("href"), range);
        }
        await shows(page, "'./my bench' -b copy -a N=8 -a 'V=[flat]' --jsonbin after.json");
      },
    );
  },
};
