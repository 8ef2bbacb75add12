import type { Rows } from "../api/types";

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
function field(value: string | number | null): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  const formula = /^ *[=+\-@\t\r]/.test(value) && !/^[+-]\d+(\.\d+)?$/.test(value);
  const text = formula ? `'${value}` : value;
  // Semicolons and tabs separate cells in some locales.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** With a byte-order mark, without which Excel does not read UTF-8. */
export function csvOf({ columns, rows }: Rows): string {
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}
