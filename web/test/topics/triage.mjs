import { short } from "../fixtures.mjs";
import { at, signIn } from "../site.mjs";
import { button, cards, choose, link, shows, visit } from "../walk.mjs";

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
};
