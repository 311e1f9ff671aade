// The player's key, and the mail that is written with it. The key never goes to the site.

import { remember } from "./site.js";

/** @typedef {{text: string, revision: number, seat: number}} Key */
/** @typedef {{address: string, longestKeyInAddress: number, subject: string}} Mailbox */

const FRAGMENT = /^#(1[a-z2-7]{34,70})\.(\d+)\.([01])$/i;

/**
 * Move the key of a mail's link out of the address bar, so that a shared link holds none.
 * The tab remembers it, since a phone may reload the page on the way back from the mail program.
 * @returns {Key | null}
 */
export function takeKey() {
  const { hash, pathname, search } = location;
  if (hash) history.replaceState(null, "", pathname + search);
  const fragment = remember(`key ${pathname}`, FRAGMENT.test(hash) ? hash : undefined) ?? "";
  const [, text, revision, seat] = FRAGMENT.exec(fragment) ?? [];
  return text ? { text, revision: Number(revision), seat: Number(seat) } : null;
}

/** @param {Mailbox} mailbox @param {Key} key @param {string} move */
export function mailto({ address, longestKeyInAddress, subject }, key, move) {
  const at = address.lastIndexOf("@");
  const inAddress = key.text.length <= longestKeyInAddress;
  const local = encodeURIComponent(address.slice(0, at)) + (inAddress ? `+${key.text}` : "");
  const title = `Re: ${subject}${inAddress ? "" : ` [${key.text}]`}`;
  const query = `subject=${encodeURIComponent(title)}&body=${encodeURIComponent(`${move}\r\n`)}`;
  return `mailto:${local}@${encodeURIComponent(address.slice(at + 1))}?${query}`;
}
