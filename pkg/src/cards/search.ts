/**
 * The items with `query` in a name, or if there are none, in a definition. Case, accents and
 * punctuation are ignored.
 */
export function search<T>(
  items: T[],
  query: string,
  nameOf: (item: T) => string,
  definitionOf: (item: T) => string,
): T[] {
  const wanted = fold(query);
  const named = items.filter((item) => fold(nameOf(item)).includes(wanted));
  return named.length ? named : items.filter((item) => fold(definitionOf(item)).includes(wanted));
}

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{P}\s]/gu, "")
    .toLowerCase();
}
