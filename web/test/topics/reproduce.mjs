// The commands and links that lead from a change to its cause.
import assert from "node:assert/strict";
import { build, checkoutWith } from "../checkout.mjs";
import { h100, result, run, sha, short } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, cards, link, region, shows, visitNew } from "../walk.mjs";

const commandOn = (page) => region(page, "Reproduce").locator("pre").innerText();

export default {
  "the command finds the commit, stops on an error and leaves the checkout alone": async () => {
    const times = Array.from({ length: 14 }, (_, index) => (index < 7 ? 5000 : 9000));
    const { commits, shell, remove } = await checkoutWith(times);
    const source = { format: "google-benchmark", command: ["/builds/job/build/bench", "--large"] };
    const measured = (index, more) => ({
      ...run(index + 1, [result("default", times[index], { benchmark: "sort" })], {
        sha: commits[index],
        ancestors: commits.slice(0, index).reverse(),
        ...more,
      }),
      source,
    });
    const edited = measured(13, { dirty: true });
    const runs = [...[0, 2, 4, 6, 8, 10, 12, 13].map((index) => measured(index)), edited];
    const series = { device: h100, benchmark: "sort" };
    const state = async () =>
      (await shell("cat ns; git status -sb; git worktree list; git stash list")).text;
    await shell("echo 18000 > ns");
    const untouched = await state();

    await visitNew(runs, {}, async (page, server) => {
      const outcomeAt = async (query) => {
        if (query) await page.goto(at({ ...query, ...series }, server.url));
        return shell(await commandOn(page));
      };
      await link(cards(page), "sort").click();
      await page.getByLabel("Build command").fill("false");
      await shows(page, "false build/bench");
      const broken = await outcomeAt();
      assert.equal(broken.code, 2);
      assert.match(broken.text, /does not build/);

      await page.getByLabel("Build command").fill(build);
      await shows(page, "install bench.sh");
      assert.match((await outcomeAt()).text, new RegExp(`${commits[7]} is the first changed`));
      await audit(page);

      const compared = await outcomeAt({ page: "compare", base: commits[0], commit: commits[12] });
      assert.match(compared.text, /\+80\.0%/);
      const stored = JSON.parse(server.command(["runs", "--json"])).runs.find(({ dirty }) => dirty);
      const dirty = await outcomeAt({ page: "commit", commit: commits[13], run: stored.id });
      assert.match(dirty.text, /\+100\.0%/);
      const first = await outcomeAt({ page: "commit", commit: commits[0] });
      assert.match(first.text, /"real_time": 5000/);
      assert.equal(await state(), untouched);
    }).finally(remove);
  },

  "the command keeps the options that shaped the measurement, and no others": () => {
    const words = (line) => line.split(" ");
    const harness = (night) => ({
      program: "/ci/job/build/bin/bench",
      labels: [],
      argv: words(
        `bench --quick --db n.db -d 1 -b other --timeout 9 -a N=1 --tunings /ci/job/${night}.json -b copy --max-noise=2 --json`,
      ),
    });
    const nvbench = {
      format: "nvbench",
      program: "bin/scan",
      argv: words("scan --min-time 2 -a N=[4,8] --jsonbin out.json"),
    };
    const runs = [1, 2].flatMap((night) =>
      [
        ["copy", harness(night)],
        ["scan", nvbench],
        ["julia", undefined],
      ].map(([benchmark, source]) => ({
        ...run(night, [result("default", 1000, { benchmark, axes: { N: "8" } })]),
        source,
      })),
    );
    return visitNew(runs, {}, async (page, server) => {
      for (const [benchmark, ending] of [
        ["julia", "BENCHMARK"],
        ["scan", "bin/scan -- --min-time 2 -b scan -a N=8"],
        [
          "copy",
          "build/bin/bench -- --quick --tunings 2.json -b copy -a N=8 --policy default -d gpu --max-noise=2",
        ],
      ]) {
        const series = { device: h100, benchmark, "axis.N": 8 };
        await page.goto(at({ page: "commit", commit: sha(2), ...series }, server.url));
        assert.equal((await commandOn(page)).split(`${sha(2).slice(0, 12)} `)[1].trim(), ending);
      }
      await shows(page, "The options were --quick --tunings /ci/job/1.json");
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
        await shows(page, "warpwatch ab --label Cuda=13 --policy-axis V --build");
        await shows(page, `''\\''./my bench'\\''' -- -b copy -a N=8 -a 'V=[flat]'`);
      },
    );
  },
};
