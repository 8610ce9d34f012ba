// The config that the page saves: the given one, with new entries for the terms that were changed.

import type { Candidate, Decision, Entry, Term } from "./data.js";
import type { Decisions } from "./decisions.js";
import { Toml } from "./toml.js";

export function configOf(decisions: Decisions): string {
  const { text, settings, ids } = decisions.data.config;
  const named = new Map(ids.map(([name, id]) => [name, decisions.terms.get(id)]));
  // In the given config, an alias stands for its term.
  const termOf = (name: string) => {
    const term = named.get(name);
    return decisions.terms.get(term?.decision.into ?? "") ?? term;
  };
  const changed = decisions.data.terms.filter((term) => decisions.isChanged(term));
  changed.sort((one, other) => one.name.localeCompare(other.name, "en"));
  const judged = new Map(changed.map((term) => [term, decisions.of(term)]));
  for (const [term, { verdict, choices }] of judged) {
    if (verdict === term.decision.verdict && !choices) judged.delete(term);
  }
  const judgementOf = (name: string) => {
    const term = termOf(name);
    return term && judged.get(term);
  };
  const entries = (hasPage: boolean) =>
    [...judged].flatMap(([{ name }, { choices = [] }]) =>
      choices
        .filter(({ page }) => (page !== undefined) === hasPage)
        .map((choice): Entry => ({ term: name, ...choice })),
    );

  const toml = new Toml(text);
  toml.setFlag("only_approved", settings.only_approved ?? false, decisions.onlyApproved);

  const setList = (
    key: "remove" | "link_everywhere" | "link_locally",
    terms: Term[],
    belongs: (decision: Decision, term: Term) => boolean,
  ) => {
    const [before, affected] = [settings[key] ?? [], new Set<Term | undefined>(terms)];
    const missing = new Set<Term | undefined>(
      terms.filter((term) => belongs(decisions.of(term), term)),
    );
    const stay = before.filter(
      (name) => !affected.has(termOf(name)) || missing.delete(termOf(name)),
    );
    toml.setList(key, before, [...stay, ...[...missing].flatMap((term) => term?.name ?? [])]);
  };
  const isOnPage = ({ source, origin }: Candidate) => source !== undefined && origin !== "mention";
  // To have only its own words, a term is both removed and added.
  setList("remove", [...judged.keys()], (decision, term) => {
    const isRemoved = decision.verdict === "drop" || isOffPage(decision);
    return isRemoved && decisions.candidatesOf(term).some(isOnPage);
  });
  setList("link_everywhere", changed, ({ isLocal }) => isLocal === false);
  setList("link_locally", changed, ({ isLocal }) => isLocal === true);

  const aliases = new Map(Object.entries(settings.aliases ?? {}));
  toml.setLists("aliases", aliases, merged(aliases, named, decisions));

  const { add = [], keep = [] } = settings;
  const stillAdded = add.filter(({ term, page }) => {
    const added = named.get(term);
    const decision = added && judged.get(decisions.mainOf(added));
    if (!decision?.verdict) return true;
    return decision.verdict === "keep" && page !== undefined && !isOffPage(decision);
  });
  toml.setTables("add", add, [...stillAdded, ...entries(false)]);
  toml.setTables("keep", keep, [
    ...keep.filter(({ term }) => !judgementOf(term)),
    ...entries(true),
  ]);
  return toml.toString();
}

function isOffPage({ choices }: Decision): boolean {
  return choices?.every(({ page }) => page === undefined) ?? false;
}

/** Each alias goes under the last term that it is merged into, since the config has no chains. */
function merged(
  before: Map<string, string[]>,
  named: Map<string, Term | undefined>,
  decisions: Decisions,
): Map<string, string[]> {
  const mainIdOf = (term: Term) =>
    decisions.of(term).into ? decisions.mainOf(term).id : undefined;
  const moved = decisions.data.terms.filter((term) => mainIdOf(term) !== term.decision.into);
  const movedIds = new Set<string | undefined>(moved.map(({ id }) => id));
  const after = new Map<string, string[]>();
  const keys = new Map<Term | undefined, string>();
  for (const [key, names] of before) {
    const stay = names.filter((name) => !movedIds.has(named.get(name)?.id));
    if (stay.length > 0 || names.length === 0) after.set(key, stay);
    keys.set(named.get(key), key);
  }
  for (const term of moved.filter(mainIdOf)) {
    const main = decisions.mainOf(term);
    const key = keys.get(main) ?? main.name;
    after.set(key, [...(after.get(key) ?? []), term.name]);
  }
  return after;
}
