// Changes the settings of a valid TOML file in place, so that its comments and order stay.

const STRING = String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\[^]|[^"\\])*"|'[^']*'`;
const TOKEN = new RegExp(String.raw`${STRING}|#[^\r\n]*|\r?\n|[\w-]+|[^]`, "g");
const LINE_WIDTH = 100;

type Table = Record<string, string | undefined>;

/** A header, a key with its value, or a line with neither. */
interface Statement {
  text: string;
  kind: "header" | "pair" | "blank";
  /** The first part of its key. */
  key: string;
  /** The key of the header that it is or stands under. */
  table?: string;
}

export class Toml {
  #statements: Statement[];
  readonly #byteOrderMark: string;
  readonly #lineEnd: string;

  constructor(text: string) {
    this.#byteOrderMark = text.startsWith("\ufeff") ? "\ufeff" : "";
    this.#lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    const lines = text.slice(this.#byteOrderMark.length).replaceAll("\r\n", "\n");
    this.#statements = parse(lines && !lines.endsWith("\n") ? `${lines}\n` : lines);
  }

  toString(): string {
    const text = this.#statements.map((statement) => statement.text).join("");
    return this.#byteOrderMark + text.replaceAll("\n", this.#lineEnd);
  }

  setFlag(key: string, before: boolean, after: boolean): void {
    if (before !== after) setValue(this.#topLevel(key), () => String(after));
  }

  setList(key: string, before: string[], after: string[]): void {
    if (!isEqual(before, after)) setList(this.#topLevel(key), before, after);
  }

  /** For `[key]`, a table of lists. */
  setLists(key: string, before: Map<string, string[]>, after: Map<string, string[]>): void {
    if (isEqual([...before], [...after])) return;
    const written = this.#removeInline(key) ? new Map<string, string[]>() : before;
    if (!this.#statements.some(({ table }) => table === key)) this.#append(`[${key}]\n`);
    const isEntry = ({ table, kind }: Statement) => table === key && kind === "pair";
    const end = lastIndex(this.#statements, ({ table, kind }) => table === key && kind !== "blank");
    const added = [...after.keys()].filter((name) => !written.has(name));
    const pair = (name: string): Statement => {
      return { text: `${keyOf(name)} = []\n`, kind: "pair", key: name, table: key };
    };
    this.#statements.splice(end + 1, 0, ...added.map(pair));
    for (const statement of this.#statements.filter(isEntry)) {
      const [old = [], list] = [written.get(statement.key), after.get(statement.key)];
      if (!list) statement.text = "";
      else if (!isEqual(old, list)) setList(statement, old, list);
    }
  }

  /** For `[[key]]`, a list of tables. */
  setTables(key: string, before: Table[], after: Table[]): void {
    const write = (table: Table) => tableOf(key, table);
    const [old, wanted] = [before.map(write), new Set(after.map(write))];
    if (isEqual([...new Set(old)].sort(), [...wanted].sort())) return;
    const written = this.#removeInline(key) ? [] : old;
    let index = -1;
    this.#statements = this.#statements.filter(({ table, kind, text }) => {
      if (table !== key) return true;
      if (kind === "header") index++;
      // A comment on a line of its own may be about what follows.
      return wanted.has(written[index] ?? "") || (kind === "blank" && text.trim() !== "");
    });
    for (const table of written) wanted.delete(table);
    for (const table of wanted) this.#append(table);
  }

  /** Makes the pair if need be, after the others that are above every header. */
  #topLevel(key: string): Statement {
    const pairs = this.#statements.filter(({ table, kind }) => !table && kind === "pair");
    const found = pairs.find((pair) => pair.key === key);
    if (found) return found;
    const isTopLevel = ({ table }: Statement) => !table;
    // A comment just above the first header belongs to it.
    const last = pairs.length
      ? lastIndex(this.#statements, (statement) => statement === pairs.at(-1))
      : this.#statements.every(isTopLevel)
        ? this.#statements.length - 1
        : lastIndex(
            this.#statements,
            (statement) => isTopLevel(statement) && !statement.text.trim(),
          );
    const pair: Statement = { text: `${key} = []\n`, kind: "pair", key };
    const gap = !pairs.length && last + 1 < this.#statements.length ? parse("\n") : [];
    this.#statements.splice(last + 1, 0, pair, ...gap);
    return pair;
  }

  /** Tables in braces or with dotted keys are written anew with headers. Their comments stay. */
  #removeInline(key: string): boolean {
    const pairs = this.#statements.filter(
      (at) => !at.table && at.kind === "pair" && at.key === key,
    );
    for (const pair of pairs) {
      const comments = tokensOf(pair.text).filter(isComment);
      Object.assign(pair, { kind: "blank", text: comments.map((text) => `${text}\n`).join("") });
    }
    return pairs.length > 0;
  }

  #append(text: string): void {
    const last = this.#statements[lastIndex(this.#statements, ({ text }) => text !== "")];
    if (last?.text.trim()) this.#statements.push({ ...last, kind: "blank", text: "\n" });
    this.#statements.push(...parse(text));
  }
}

function parse(text: string): Statement[] {
  const statements: Statement[] = [];
  let [tokens, depth] = [[] as string[], 0];
  let table: string | undefined;
  for (const token of tokensOf(text)) {
    tokens.push(token);
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (token !== "\n" || depth > 0) continue;
    const parts = tokens.filter((token) => token.trim() && !isComment(token));
    const kind = parts.length === 0 ? "blank" : parts[0] === "[" ? "header" : "pair";
    const key = unquote(parts.find((part) => part !== "[") ?? "");
    if (kind === "header") table = key;
    statements.push({ text: tokens.join(""), kind, key, table });
    tokens = [];
  }
  return statements;
}

/** `change` gets the tokens of the value. What is on each side of it stays. */
function setValue(pair: Statement, change: (value: string[]) => string): void {
  const tokens = tokensOf(pair.text);
  const start = tokens.indexOf("=") + 1;
  const end = lastIndex(tokens, (token) => token.trim() !== "" && !isComment(token)) + 1;
  const value = change(tokens.slice(start, end));
  pair.text = [...tokens.slice(0, start), " ", value, ...tokens.slice(end)].join("");
}

function setList(pair: Statement, before: string[], after: string[]): void {
  const [old, wanted] = [new Set(before), new Set(after)];
  setValue(pair, (tokens) => {
    const lines: string[] = [];
    let [index, isAfterItem, stays] = [0, false, true];
    for (const token of tokens) {
      if (token === "\n") isAfterItem = false;
      else if (isComment(token) && !isAfterItem) lines.push(token);
      else if (isComment(token) && stays) lines.push(`${lines.pop() ?? ""} ${token}`);
      else if (/^["']/.test(token)) {
        [isAfterItem, stays] = [true, wanted.has(before[index++] ?? "")];
        if (stays) lines.push(`${token},`);
      }
    }
    for (const name of wanted) if (!old.has(name)) lines.push(`${quote(name)},`);
    const line = `[${lines.join(" ").slice(0, -1)}]`;
    const fits = !tokens.includes("\n") && `${pair.key} = ${line}`.length <= LINE_WIDTH;
    return fits ? line : `[\n${lines.map((line) => `  ${line}\n`).join("")}]`;
  });
}

function tableOf(key: string, { term, page, quote: sentence, definition }: Table): string {
  const pairs = Object.entries({ term, page, quote: sentence, definition });
  const lines = pairs.map(([key, value]) =>
    value === undefined ? "" : `${key} = ${quote(value)}\n`,
  );
  return `[[${key}]]\n${lines.join("")}`;
}

function keyOf(name: string): string {
  return /^[\w-]+$/.test(name) ? name : quote(name);
}

function quote(text: string): string {
  const whole = text.replace(/\p{Surrogate}/gu, "\ufffd");
  // TeX reads better without doubled backslashes.
  if (/["\\]/.test(whole) && !/['\p{Control}]/u.test(whole)) return `'${whole}'`;
  return JSON.stringify(whole).replaceAll("\x7f", "\\u007f");
}

function unquote(key: string): string {
  if (!key.startsWith('"')) return key.startsWith("'") ? key.slice(1, -1) : key;
  return key.slice(1, -1).replace(/\\(x..|u.{4}|U.{8}|.)/g, (escape, code: string) => {
    if (code.length > 1) return String.fromCodePoint(parseInt(code.slice(1), 16));
    return code === "e" ? "\x1b" : (JSON.parse(`"${escape}"`) as string);
  });
}

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

function isComment(token: string): boolean {
  return token.startsWith("#");
}

function lastIndex<Item>(items: Item[], fits: (item: Item) => boolean): number {
  let index = items.length - 1;
  while (index >= 0 && !fits(items[index] as Item)) index--;
  return index;
}

export function isEqual(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
