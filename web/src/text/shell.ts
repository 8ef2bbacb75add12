// Commands for a POSIX shell.

export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export const commandLine = (...words: string[]) => words.map(quoted).join(" ");
