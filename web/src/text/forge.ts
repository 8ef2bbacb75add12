// Links to the project's forge. The setting is a repository's URL, or a template of a range's.

export const isWebLink = (url: string) => /^https?:\/\//i.test(url);

/** To the commits after `base` up to `commit`, or to `commit` alone. */
export function forgeLink(forge: string | null, commit: string, base?: string | null) {
  if (!forge || !isWebLink(forge) || commit === "unknown") return undefined;
  const [from, to] = [base && encodeURIComponent(base), encodeURIComponent(commit)];
  if (forge.includes("{commit}"))
    return forge.replaceAll("{base}", from || `${to}~1`).replaceAll("{commit}", to);
  const repository = forge.replace(/(\.git)?\/*$/, "");
  const root = /^https?:\/\/[^/]*gitlab/i.test(repository) ? `${repository}/-` : repository;
  return from ? `${root}/compare/${from}...${to}` : `${root}/commit/${to}`;
}
