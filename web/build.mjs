// Usage: node build.mjs FOLDER
// Writes the files that cmake/Dashboard.cmake embeds in the warpwatch program.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const bundledPackages = ["preact", "uplot"];
const outdir = process.argv[2];

// The example queries are the manual's recipes, which the tests run: each heading with its first
// block of SQL.
const manual = await readFile("../docs/sql.md", "utf8");
const recipes = manual.split(/^## /m).flatMap((section) => {
  const sql = /^```sql\n(.*?)\n```/ms.exec(section)?.[1];
  return sql ? [{ title: section.slice(0, section.indexOf("\n")).replaceAll("`", ""), sql }] : [];
});

await build({
  entryPoints: ["src/app.tsx", "src/app.css", "src/index.html", "src/icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
  define: { RECIPES: JSON.stringify(recipes) },
  banner: { js: `/*! Includes ${bundledPackages.join(" and ")}: see licenses.txt */` },
  // Calls of h() are shorter than those of the JSX runtime that tsconfig.json names.
  tsconfigRaw: { compilerOptions: { jsxFactory: "h", jsxFragmentFactory: "Fragment" } },
  inject: ["preact"],
  bundle: true,
  minify: true,
  target: ["chrome100", "firefox100", "safari16"],
  logLevel: "warning",
  outdir,
});

const notices = await Promise.all(
  bundledPackages.map(
    async (name) => `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`,
  ),
);
await writeFile(join(outdir, "licenses.txt"), notices.join("\n\n"));
