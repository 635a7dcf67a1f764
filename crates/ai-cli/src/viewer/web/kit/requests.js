// Talks to the server. Addresses are relative, so each carries the token that is in the page's own.

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * @param {string} name
 * @param {Query} query
 */
function address(name, query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return `api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("wily is not answering.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @param {string} name
 * @param {Query} [query]
 */
export function get(name, query = {}) {
  return request(address(name, query));
}

/**
 * @param {string} name
 * @param {Query} query
 */
export function post(name, query) {
  return request(address(name, query), { method: "POST" });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The latest reply to one kind of request. Only one is under way at a time, and of those wanted meanwhile only
 * the last is sent, so scrubbing never builds a queue.
 * @template Reply
 */
export class Latest {
  /** @type {Reply | null} */
  value = null;
  /** The query that `value` answers. @type {Query} */
  query = {};
  error = "";
  isLoading = false;
  #name;
  #onChange;
  #sent = "";

  /**
   * @param {string} name
   * @param {() => void} onChange called after each reply; it should `want` again
   */
  constructor(name, onChange) {
    this.#name = name;
    this.#onChange = onChange;
  }

  /**
   * @param {Query | null} query null while it is not shown
   * @param {string | number} version a new one asks again, though the query is the same
   */
  async want(query, version) {
    if (!query && this.error) this.forget();
    const url = query && address(this.#name, query);
    if (!query || !url || this.isLoading || this.#sent === `${url} ${version}`) return;
    const sent = (this.#sent = `${url} ${version}`);
    this.isLoading = true;
    const outcome = await request(url).then(
      (value) => ({ value, query, error: "" }),
      (error) => ({ error: messageOf(error) }),
    );
    if (this.#sent === sent) Object.assign(this, outcome);
    this.isLoading = false;
    this.#onChange();
  }

  /** Drops its reply, and any that is under way. */
  forget() {
    Object.assign(this, { value: null, query: {}, error: "" });
    this.#sent = "";
  }
}
