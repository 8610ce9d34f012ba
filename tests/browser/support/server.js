import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".pdf": "application/pdf",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @typedef {(response: import("node:http").ServerResponse, file: Buffer) => unknown} Responder */

/** A static host on this machine, which can be told to misbehave. */
export class Server {
  /** @type {string[]} The paths that were asked for, in order. */
  requests = [];
  /** @type {Record<string, string>} Sent with every response. */
  headers = {};
  /** @type {Map<RegExp, Responder>} */
  #intercepts = new Map();
  #mounts;
  #http = createServer((request, response) => this.#respond(request.url ?? "/", response));

  /** @param {Record<string, string>} mounts A folder for each path. The longest path wins. */
  constructor(mounts) {
    this.#mounts = Object.entries(mounts).sort(([a], [b]) => b.length - a.length);
  }

  async start() {
    await once(this.#http.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  stop() {
    this.#http.close();
    this.#http.closeAllConnections();
  }

  /** @param {string} path */
  url(path, host = "127.0.0.1") {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#http.address());
    return `http://${host}:${port}${path}`;
  }

  /**
   * Lets `responder` answer for the files that match, until the returned function is called.
   *
   * @param {RegExp} pattern
   * @param {Responder} responder
   */
  intercept(pattern, responder) {
    this.#intercepts.set(pattern, responder);
    return () => this.#intercepts.delete(pattern);
  }

  /**
   * Has the scripts that match call `prepare` first, until the returned function is called.
   *
   * @param {RegExp} pattern
   * @param {() => void} prepare
   */
  prepend(pattern, prepare) {
    return this.intercept(pattern, (response, script) =>
      response.end(`(${prepare})();\n${script}`),
    );
  }

  /**
   * @param {string} url
   * @param {import("node:http").ServerResponse} response
   */
  async #respond(url, response) {
    const path = new URL(this.url(url)).pathname.replace(/\/$/, "/index.html");
    this.requests.push(path);
    for (const [name, value] of Object.entries(this.headers)) response.setHeader(name, value);
    const file = await this.read(path);
    if (!file) {
      response.writeHead(404).end();
      return;
    }
    response.setHeader("content-type", CONTENT_TYPES[extname(path)] ?? "application/octet-stream");
    const [, responder] = [...this.#intercepts].find(([pattern]) => pattern.test(path)) ?? [];
    if (responder) responder(response, file);
    else response.end(file);
  }

  /** @param {string} path */
  async read(path) {
    const mount = this.#mounts.find(([prefix]) => path.startsWith(prefix));
    return mount && readFile(join(mount[1], path.slice(mount[0].length))).catch(() => undefined);
  }
}
