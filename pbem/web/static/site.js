// What all scripts share: asking the site, and remembering things in the browser.

const PATIENCE = { GET: 8000, POST: 12000 }; // milliseconds

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The site has said no, and has worded why. Any other error means that it was not reached. */
export class Refused extends Error {
  /** @param {number} status @param {string} text */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

/**
 * @param {string | URL} url
 * @param {{fields?: URLSearchParams, signal?: AbortSignal}} options With `fields` it is a POST.
 * @returns {Promise<Document | any>} A page, or what the site answers in JSON.
 */
export async function ask(url, { fields, signal } = {}) {
  const method = fields ? "POST" : "GET";
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE[method]);
  signal?.addEventListener("abort", () => stop.abort());
  try {
    const response = await fetch(url, {
      method,
      body: fields,
      cache: "no-store",
      headers: { Accept: "text/html, application/json" },
      signal: stop.signal,
    });
    if (response.headers.get("Content-Type")?.includes("json")) {
      const answer = await response.json();
      if (response.ok) return answer;
      if (fields || response.status < 429) throw new Refused(response.status, answer.error);
    }
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} link @param {Record<string, string>} query */
export function withQuery(link, query = {}) {
  const url = new URL(link, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url;
}

/**
 * Keeps a value where the browser allows that. Null forgets it, and no value only looks it up.
 * @param {"sessionStorage" | "localStorage"} place For this tab, or for good.
 * @returns {(name: string, value?: unknown) => any}
 */
const memoryIn = (place) => (name, value) => {
  try {
    if (value === null) window[place].removeItem(name);
    else if (value !== undefined) window[place].setItem(name, JSON.stringify(value));
    return JSON.parse(window[place].getItem(name) ?? "null");
  } catch {
    return value;
  }
};

export const remember = memoryIn("sessionStorage");
export const rememberForGood = memoryIn("localStorage");

// Back may bring a page out of the browser's memory, although its reader has signed out since.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.hidden = true;
  location.reload();
});
