// Acknowledging, ignoring and reopening changes.
import assert from "node:assert/strict";
import { history, result, sha, short } from "../fixtures.mjs";
import { at, signIn, token } from "../site.mjs";
import { button, cards, choose, link, region, shows, visit, visitNew } from "../walk.mjs";

const stepped = (last) =>
  history(1, last, (night) =>
    ["scan", "sort"].map((benchmark) =>
      result("default", night < 7 || night > 12 ? 5000 : 9000, { benchmark }),
    ),
  );
const commitPage = { page: "commit", commit: sha(7) };
const stored = (server) =>
  JSON.parse(server.command(["changes", "--commit", sha(7), "--json"])).changes.map(
    ({ id, state, note, link }) => ({ id, kept: [state, note, link] }),
  );

export default {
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

  "reopening keeps the note and the link, and a commit's page shows what it would replace": () =>
    visitNew(stepped(10), { token, query: commitPage }, async (page, server) => {
      await signIn(page);
      await link(cards(page), "scan").click();
      await link(page, short(7)).click();
      await page.getByLabel("Note").fill("the price of a fix");
      await page.getByLabel("Link").fill("https://forge.test/7");
      await button(page, "Ignore").click();
      await shows(page.locator("blockquote"), "on 2 changes");
      await page.goBack();
      await button(page, "Reopen").click();
      await shows(page, "Marked 1 change as open");
      assert.deepEqual(
        stored(server).map(({ kept }) => kept),
        ["open", "ignored"].map((state) => [state, "the price of a fix", "https://forge.test/7"]),
      );
    }),

  "what a colleague saved while the page was open is never replaced unseen": () =>
    visitNew(stepped(10), { token, query: commitPage }, async (page, server, errors) => {
      const colleague = (action, note) =>
        server.command(["triage", action, stored(server)[0].id, "--note", note]);
      await signIn(page);
      await link(cards(page), "scan").click();
      await region(page, "Samples").waitFor();
      colleague("reopen", "first");
      await button(page, "Acknowledge").click();
      await shows(page.locator("blockquote"), "first");

      await page.getByLabel("Note").fill("mine");
      colleague("ignore", "second");
      await button(page, "Save note").click();
      await shows(page.getByRole("alert"), "someone has just written");
      await shows(page.locator("blockquote"), "second");
      assert.match(errors.pop(), /status of 409/);
      await button(page, "Save note").click();
      await shows(page.locator("blockquote"), "mine");
      assert.deepEqual(stored(server)[0].kept, ["ignored", "mine", null]);
    }),

  "a fixed change cannot be reopened, and is not said to be": () =>
    visitNew(stepped(18), { token, query: commitPage }, async (page) => {
      await signIn(page);
      await button(page, "Reopen").click();
      await shows(page.getByRole("status"), /^2 changes are fixed/);
      await link(cards(page), "scan").click();
      await shows(page, "Fixed at");
      assert.deepEqual(await region(page, "Triage").getByRole("button").allInnerTexts(), [
        "Save note",
      ]);
    }),
};
