// Follows the site's events. EventSource would hide the comments that show a stream to be alive.

const RETRY = 2000; // milliseconds
const RETRY_IF_BUSY = 15000;
const FIRST_WAIT = 7000;

/**
 * A hidden tab lets go, as the site would take it for someone who is looking, and send no mail.
 * @param {string} url
 * @param {object} reader
 * @param {(state: any) => void} reader.onState Also gets the first state of each connection.
 * @param {(isBusy: boolean) => void} reader.onLost Each time that a connection fails.
 * @param {() => boolean} reader.isUrgent Then it follows in a hidden tab too, and keeps trying.
 */
export function follow(url, { onState, onLost, isUrgent }) {
  let connection = new AbortController();
  let timer = 0;

  function close() {
    clearTimeout(timer);
    connection.abort();
  }

  /** @param {boolean} isBusy */
  function lose(isBusy) {
    close();
    timer = setTimeout(connect, isBusy ? RETRY_IF_BUSY : RETRY);
    onLost(isBusy);
  }

  /** @param {number} wait */
  function expectNewsWithin(wait) {
    clearTimeout(timer);
    timer = setTimeout(() => lose(false), wait);
  }

  /** @param {ReadableStream<Uint8Array<ArrayBuffer>>} body @param {number} beat */
  async function read(body, beat) {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      expectNewsWithin(2 * beat + 1000);
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events)
        if (event.startsWith("data:")) onState(JSON.parse(event.slice(5)));
    }
  }

  async function connect() {
    close();
    if (document.hidden && !isUrgent()) return;
    connection = new AbortController();
    const { signal } = connection;
    expectNewsWithin(FIRST_WAIT);
    const headers = { Accept: "text/event-stream, application/json" };
    const response = await fetch(url, { headers, cache: "no-store", signal }).catch(() => null);
    if (response?.ok && response.body) {
      const beat = 1000 * Number(response.headers.get("X-Beat-Seconds") ?? 20);
      await read(response.body, beat).catch(() => {});
    }
    // A proxy's own 503 is no JSON.
    const isOurs = response?.headers.get("Content-Type")?.includes("json") ?? false;
    const isBusy = isOurs && (response?.status ?? 0) >= 429;
    if (!signal.aborted) lose(isBusy && !isUrgent());
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", close);
  connect();
}
