/** The example queries, which build.mjs takes from docs/sql.md. */
declare const RECIPES: { title: string; sql: string }[];
