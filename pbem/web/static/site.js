// What the pages that keep themselves up to date share.

const PATIENCE = 20000; // milliseconds
const RETRY = 1000;
const RETRY_IF_REFUSED = 15000;

export const byId = (id) => document.getElementById(id);

// An error that the site has worded for the visitor.
export class Shown extends Error {}

export async function fetchPage(url) {
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) return page;
  throw new Shown(page.querySelector("main p")?.textContent ?? "The site is busy. Try again.");
}

export async function post(url, fields) {
  const response = await fetch(url, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Shown(isJson ? (await response.json()).error : "The site is busy. Try again.");
}

// Calls `onState` with each state that the site tells of, the first on every new connection.
// A hidden tab lets go, as the site would take it for someone who is looking, and send no mail.
export function follow(url, { onState, onLost, staysHidden = () => false }) {
  let source, timer;
  function connect() {
    clearTimeout(timer);
    source?.close();
    source = null;
    if (document.hidden && !staysHidden()) return;
    source = new EventSource(url);
    source.onmessage = (event) => onState(JSON.parse(event.data));
    source.onerror = () => {
      const wasRefused = source.readyState === EventSource.CLOSED;
      source.close();
      timer = setTimeout(connect, wasRefused && !staysHidden() ? RETRY_IF_REFUSED : RETRY);
      onLost(wasRefused);
    };
  }
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  addEventListener("pagehide", () => source?.close());
  connect();
}

// Keeps a value for this tab, where the browser allows that.
export function remember(name, value) {
  try {
    if (value === null) sessionStorage.removeItem(name);
    else if (value !== undefined) sessionStorage.setItem(name, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return value;
  }
}
