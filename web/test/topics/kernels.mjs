// The kernels behind a change.
import assert from "node:assert/strict";
import { history, result, run, sha, untimed } from "../fixtures.mjs";
import { cards, link, region, row, shows, visitNew } from "../walk.mjs";

const launch = (code_hash, registers) => ({
  name: "_ZN3cub11SweepKernelIiEEvv",
  code_hash,
  registers,
  blocks: 100,
  threads: 256,
});
const stepped = (before, after) =>
  history(1, 12, (night) => [
    result("default", night < 7 ? 5000 : 9000, {
      benchmark: "scan",
      kernels: [night < 7 ? before : after],
    }),
  ]);

export default {
  "a change names its kernel, and says why it has no instructions to show": () =>
    visitNew(stepped(launch("a", 64), launch("b", 80)), {}, async (page, _, errors) => {
      await shows(cards(page), "SweepKernel: registers 64 → 80, so 3 blocks fit an SM");
      await link(cards(page), "scan").click();
      await shows(page.getByLabel("Kernels that differ"), "occupancy 50% → 38%");
      await page.getByText("The difference in instructions").click();
      await shows(page, "the machine code of 'a' is not stored");
      errors.length = 0; // the 404
    }),

  "each series of a card has its own kernel's line": () => {
    const late = { scan: [9000, launch("b", 80)], sort: [7000, launch("c", 72)] };
    const runs = history(1, 12, (night) =>
      Object.entries(late).map(([benchmark, changed]) => {
        const [ns, kernel] = night < 7 ? [5000, launch("a", 64)] : changed;
        return result("default", ns, { benchmark, kernels: [kernel] });
      }),
    );
    return visitNew(runs, {}, async (page) => {
      await shows(link(cards(page), "scan"), "registers 64 → 80");
      await shows(link(cards(page), "sort"), "registers 64 → 72");
      assert.equal(await cards(page).getByText("registers").count(), 2);
    });
  },

  "a comparison's largest changes name their kernels": () =>
    visitNew(
      stepped(launch("a", 64), launch("b", 80)),
      { query: { page: "compare", base: sha(2), commit: sha(11) } },
      (page) => shows(region(page, "Largest confirmed changes"), "SweepKernel: registers 64 → 80"),
    ),

  "a pull request lists the series that it did not need to time": () => {
    const kernel = launch("a", 64);
    const unchanged = { benchmark: "scan", kernels: [kernel], ...untimed("skipped", "not timed") };
    const pull = run(13, [result("default", 1, unchanged)], { branch: "docs", pull_request: 5 });
    const query = { page: "pulls", pull_request: 5 };
    return visitNew([...stepped(kernel, kernel), pull], { query }, (page) =>
      shows(row(page, "scan"), "not timed, since its kernels did not change"),
    );
  },

  "a change with the same kernels says so": () =>
    visitNew(stepped(launch("a", 64), launch("a", 64)), {}, async (page) => {
      await shows(cards(page), "the device code did not change");
    }),
};
