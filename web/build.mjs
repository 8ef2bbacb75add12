// Usage: node build.mjs FOLDER
// Writes the files that cmake/Dashboard.cmake embeds in the warpwatch program.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const bundledPackages = ["preact", "uplot"];
const outdir = process.argv[2];

await build({
  entryPoints: ["src/app.tsx", "src/app.css", "src/index.html", "src/icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
  banner: { js: `/*! Includes ${bundledPackages.join(" and ")}: see licenses.txt */` },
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
