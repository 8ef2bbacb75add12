// The dashboard in Chromium, against the real server. The shared project lies behind a proxy's path
// prefix, and the servers that single tests start are reached directly.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  a100,
  firstRun,
  googleBenchmarkFile,
  h100,
  odd,
  oddHistory,
  project,
  result,
  run,
  sha,
  short,
} from "./fixtures.mjs";
import { proxyTo, serve } from "./servers.mjs";
import {
  audit,
  browser,
  button,
  choose,
  draws,
  hasCount,
  link,
  parameter,
  region,
  row,
  settled,
  shows,
  visit,
  visitNew,
} from "./walk.mjs";

const token = "the-token-of-these-tests";
const forge = "https://forge.test/acme/kernels";
const shared = await serve(project(), { token });
shared.command(["settings", "forge", forge]);
const home = await proxyTo(shared.url);

const at = (query) => `${home}?${new URLSearchParams(query)}`;
const retuned = {
  device: h100,
  benchmark: "rle_encode",
  "axis.T": "I16",
  "axis.Elements": 2 ** 28,
};
const trend = at({ page: "trends", ...retuned });
const cards = (page) => page.getByRole("article");
const [defaultColor, cubColor, firstSpareColor] = ["--line-0", "--line-3", "--line-5"];

async function centreOf(locator) {
  await locator.waitFor();
  const box = await locator.boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

async function signIn(page, value = token) {
  await page.getByLabel("Token", { exact: true }).fill(value);
  await button(page, "Sign in").click();
}

const claims = {
  "one click leads from the overview to the commit and the policy field": () =>
    visit(home, async (page) => {
      const tile = page.getByRole("listitem").filter({ hasText: a100 }).first();
      assert.match(
        await tile.innerText(),
        /2 hours ago.*6\s+regressions\s+1\s+failure\s+0\s+outpaced/s,
      );
      const card = cards(page).filter({ hasText: "Use one stage for 16-bit keys" });
      assert.match(await card.innerText(), /12 slower.*cause: policy.*lookahead.stages: 3 → 1/s);
      await hasCount(card.locator(".sparkline"), 3);
      await shows(cards(page).first(), "wrong output");
      await shows(page.locator("article.provisional"), "provisional");
      await audit(page);

      await link(card, /Elements=2\^28/).click();
      await shows(page, "Use one stage for 16-bit keys");
      assert.match(await row(region(page, "What differs"), "stages").innerText(), /stages\s+3\s+1/);
      await hasCount(page.locator(".distributions .side"), 2);
      assert.equal(
        await link(page, "Commit range").getAttribute("href"),
        `${forge}/compare/${sha(11)}...${sha(12)}`,
      );
      await shows(
        region(page, "Reproduce"),
        /warpwatch-bench -d gpu -b rle_encode -a T=I16 -a Elements=268435456 --policy \w+ --json after/,
      );
      await hasCount(region(page, "Find the commit"), 0);
      await draws(page, defaultColor);
      await audit(page);
    }),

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

  "the overview is searched and filtered, and Back undoes that": () =>
    visit(home, async (page) => {
      await hasCount(cards(page), 4);
      await choose(page, "Kind", "Outpaced default");
      await shows(cards(page).first(), "behind lookahead");
      await page.goBack();
      await hasCount(cards(page), 4);
      await page.keyboard.press("/");
      await page.keyboard.type("rle 2^28 a100");
      await hasCount(cards(page), 1);
      await shows(cards(page), "2 slower");
      await page.getByRole("searchbox").fill("T=I8 2^16");
      await shows(page, "No change matches");
      await page.reload();
      await link(region(page, "Matching trends"), "rle_encode").click();
      await region(page, "rle_encode T=I8 Elements=2^16").waitFor();
    }),

  "a trend has its marks, tells on hover, zooms by dragging and opens a commit": () =>
    visit(trend, async (page) => {
      const step = page.locator(".marks .mark.slower").first();
      await hasCount(page.locator(".marks .mark.policy"), 1);
      await audit(page);
      await page.mouse.move(
        ...(await centreOf(page.locator(".marks .mark.environment"))).map((px, i) => px + 60 * i),
      );
      await shows(page.getByRole("tooltip"), "driver: 570.86 → 580.17");
      const [x, y] = await centreOf(step);
      await page.mouse.move(x, y);
      await shows(page.getByRole("tooltip"), `${short(12)} Use one stage`);
      assert.match(
        await page.getByRole("tooltip").innerText(),
        /default\s+0\.90\d+ ms.*stages: 3 → 1/s,
      );

      await page.mouse.move(x - 110, y);
      await page.mouse.down();
      await page.mouse.move(x + 110, y, { steps: 4 });
      await page.mouse.up();
      await link(page, "Reset zoom").waitFor();
      assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(10), sha(14)]);
      await hasCount(page.locator(".marks .mark.environment"), 0);
      await settled(page);
      await page.mouse.click(...(await centreOf(step)));
      await page.getByRole("heading", { level: 1, name: "Use one stage" }).waitFor();
      await row(region(page, "What differs"), "stages").waitFor();
      await shows(region(page, "Every series"), "slower 12");
      await audit(page);
    }),

  "the URL holds a trend's metric, layout, branch and hidden lines": () =>
    visit(at({ page: "trends", device: h100 }), async (page) => {
      await region(page, "rle_encode T=I16 Elements=2^28").waitFor(); // the worst change
      const texts = (label) =>
        page.getByLabel(label, { exact: true }).locator("option").allInnerTexts();
      assert.deepEqual(await texts("T"), ["I8", "I16"]);
      assert.deepEqual(await texts("Elements"), ["2^16", "2^20", "2^24", "2^28"]);
      await button(page, "Share of ceiling").click();
      await shows(page.locator(".unit"), "%");
      await button(page, "Speed-up").click();
      await choose(page, "Over", "lookback");
      await choose(page, "Branch over main", "wide-tiles");
      await choose(page, "Layout", "By device");
      await button(page, "cub").click();
      await page.reload();
      await hasCount(page.getByRole("slider", { name: "Speed-up" }), 2);
      await shows(page.locator(".branch-key"), "wide-tiles");
      await draws(page, cubColor, false);
      await page.goBack();
      await draws(page, cubColor);
      await choose(page, "Layout", "By Elements");
      await hasCount(page.getByRole("slider"), 4);
    }),

  "a chart answers to the keyboard, and shows a branch beside main": () =>
    visit(`${trend}&branch=wide-tiles`, async (page) => {
      await draws(page, defaultColor);
      await page.getByRole("slider").focus();
      for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await shows(page.getByRole("tooltip"), "Widen the tiles, step 2");
      await shows(page.getByRole("tooltip"), "Night 22");
      await page.keyboard.press("+");
      await link(page, "Reset zoom").waitFor();
      assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(16), sha(24)]);
      await hasCount(page.locator(".marks .mark.policy"), 0);
      for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await shows(page.getByRole("tooltip"), "Night 22");
      await page.keyboard.press("Enter");
      await page.getByRole("heading", { level: 1, name: "Night 22" }).waitFor();
    }),

  "a finger's first tap tells and its second opens, and Back returns to the same place": () =>
    visit(
      trend,
      async (page) => {
        const step = page.locator(".marks .mark.slower").first();
        await step.evaluate((mark) => mark.scrollIntoView({ block: "center" }));
        const [place, scrolled] = [await centreOf(step), await page.evaluate("scrollY")];
        await page.touchscreen.tap(...place);
        await shows(page.getByRole("tooltip"), "Use one stage");
        await page.touchscreen.tap(...place);
        await region(page, "Runs").waitFor();
        await page.goBack();
        assert.ok(scrolled > 0);
        await page.waitForFunction((y) => Math.abs(scrollY - y) < 2, scrolled);
      },
      { viewport: { width: 360, height: 740 }, hasTouch: true },
    ),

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

  "SQL runs its examples, reports mistakes and downloads safe CSV": () =>
    visit(at({ page: "sql" }), async (page, errors) => {
      const examples = page.getByLabel("Examples");
      await examples.waitFor();
      assert.ok((await examples.locator("option").count()) > 5);
      await examples.selectOption({ index: 2 });
      await shows(region(page, "rows in"), h100);
      await audit(page);

      const editor = page.getByRole("textbox", { name: "SQL" });
      await editor.fill("SELECT DISTINCT '=1+1, \"β\" #%' AS sum, -2.5 AS x, 'a;=1' AS y, ");
      await page.locator(".schema summary").first().click();
      await button(page, "benchmark").click();
      await page.keyboard.type(" FROM results ORDER BY 4");
      await page.keyboard.press("Control+Enter");
      await region(page, "2 rows").waitFor();
      await page.reload();
      const [file] = await Promise.all([
        page.waitForEvent("download"),
        button(page, "Download CSV").click(),
      ]);
      const start = '"\'=1+1, ""β"" #%",-2.5,"a;=1"';
      assert.equal(
        await readFile(await file.path(), "utf8"),
        `\ufeffsum,x,y,benchmark\r\n${start},rle_encode\r\n${start},three_way_partition\r\n`,
      );
      await editor.fill("SELECT nothing_known FROM results");
      await button(page, "Run").click();
      await shows(page.getByRole("alert"), "no such column");
      assert.match(errors.pop(), /status of 4/);
    }),

  "every page fits a phone, in the dark too": () =>
    visit(
      home,
      async (page) => {
        await audit(page);
        await link(cards(page).first(), "wrong output").click();
        await shows(page, "element 7 differs");
        await audit(page);
        await link(page, short(22)).click();
        await region(page, "Results that failed").waitFor();
        await audit(page);
        for (const [tab, title] of [
          ["Trends", "Figures"],
          ["Policies", "of 1 state"],
          ["Compare", "Every series"],
          ["SQL", "Schema"],
        ]) {
          await link(page.getByRole("navigation"), tab).click();
          await region(page, title).waitFor();
          await audit(page);
        }
        await button(page, "Dark theme").click();
        await page.goto(trend);
        await draws(page, defaultColor);
        assert.equal(await page.locator("html").getAttribute("data-theme"), "light");
      },
      { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
    ),

  "on a phone the heat map's states and policies stay in view": () =>
    visit(
      at({ page: "policies", device: h100, benchmark: "rle_encode" }),
      async (page) => {
        const table = region(page, "Table of states and policies");
        await table.evaluate((box) => {
          box.style.maxHeight = `calc(${getComputedStyle(box).maxHeight} / 3)`;
          box.scrollTo(box.scrollWidth, box.scrollHeight);
        });
        const frame = await table.boundingBox();
        const state = await table.getByRole("rowheader", { name: /I8.*2\^28/ }).boundingBox();
        const policy = await table.getByRole("columnheader", { name: "copy" }).boundingBox();
        assert.ok(await table.evaluate((box) => box.scrollLeft > 0 && box.scrollTop > 0));
        assert.ok(Math.abs(state.x - frame.x) < 2 && Math.abs(policy.y - frame.y) < 2);
      },
      { viewport: { width: 360, height: 740 } },
    ),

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

  "triage needs the token, and takes a change out of the open ones": () =>
    visit(at({ kind: "failure" }), async (page) => {
      await link(cards(page), "wrong output").click();
      await signIn(page);
      await page.getByLabel("Note").fill("<b>known</b>");
      await button(page, "Acknowledge").click();
      await shows(page.locator("blockquote"), "<b>known</b>");
      await page.goBack();
      await shows(page, "No change matches");
      await choose(page, "Show", "Acknowledged");
      await link(cards(page), short(22)).click();
      await button(page, "Reopen").click();
      await shows(page, "Marked 1 change as open");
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

  "a private server asks for its token, and odd names stay literal through links": () =>
    visitNew(oddHistory(), { token, flags: ["--private"] }, async (page) => {
      await shows(page, "This server is private");
      await audit(page);
      await page.locator("input[type=password]:focus").waitFor();
      await page.route(/v1\/server/, (route) => route.fulfill({ body: "a proxy's page" }), {
        times: 1,
      });
      await signIn(page);
      await shows(page.getByRole("alert"), "Cannot check the token");
      await signIn(page, "a-wrong-guess");
      await shows(page.getByRole("alert"), "refused");
      await signIn(page);
      await shows(cards(page), odd.subject);
      await link(cards(page), odd.benchmark).click();
      await shows(page, `-b '${odd.benchmark}' -a 'constructor=a&b=c' -a 'T{ct}=pair<i8, i8>'`);
      await link(page, "Open in Trends").click();
      await page.reload();
      await region(page, `${odd.benchmark} constructor=a&b=c T{ct}=pair<i8, i8>`).waitFor();
      await draws(page, firstSpareColor);
      await link(region(page, "Figures"), odd.policy).click();
      await page.reload();
      await shows(region(page, "The chosen series"), "10.00 µs");
      await shows(region(page, "Runs"), odd.device);
      await button(page, "Sign out").click();
      await shows(page, "This server is private");
    }),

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

  "imported series, without policies or bytes, offer only what they have": () =>
    visitNew([], {}, async (page, server) => {
      for (const night of [1, 2])
        server.command(
          ["import", "--commit", `v${night}`, "--branch", "main", "-"],
          googleBenchmarkFile(night),
        );
      await page.goto(`${server.url}?page=policies`);
      await region(page, /^Time against/).waitFor();
      await hasCount(page.getByText(/Winner|Bandwidth|NaN|undefined/), 0);
      await link(row(page, "0 ns"), "trend").click();
      await link(region(page, "Figures"), "default").click();
      await shows(page, "./sort_bench '--benchmark_filter=^BM_sort/");
      await settled(page);
      await hasCount(page.getByText(/Bandwidth|NaN|undefined/), 0);
    }),
};

await test("the dashboard", async (suite) => {
  for (const [claim, check] of Object.entries(claims))
    if (claim.includes(process.argv[2] ?? "")) await suite.test(claim, check);
});
await browser.close();
await shared.stop();
