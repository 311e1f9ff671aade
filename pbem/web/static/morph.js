// Changes the document to match a new drawing. What stays keeps its focus, scrolling and text.

/** @param {Node | null} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/** @param {Node} shown @param {Node} wanted */
export function morph(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (!(shown instanceof Element && wanted instanceof Element)) {
    shown.nodeValue = wanted.nodeValue;
    return;
  }
  if (wanted.id === "picture") return; // Picture draws there.
  morphAttributes(shown, wanted);
  morphChildren(shown, wanted);
}

/** @param {Element} shown @param {Element} wanted */
function morphAttributes(shown, wanted) {
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
    if (shown instanceof HTMLInputElement && name === "value" && shown.value !== value) {
      shown.value = value ?? "";
    }
  }
}

/** No node is ever moved, as that would take its focus.
 * @param {Element} shown @param {Element} wanted */
function morphChildren(shown, wanted) {
  const ids = new Set([...wanted.children].map(idOf));
  for (const child of [...shown.children]) if (child.id && !ids.has(child.id)) child.remove();
  const old = [...shown.childNodes];
  for (const child of [...wanted.childNodes]) {
    const index = idOf(child) ? old.map(idOf).indexOf(idOf(child)) : idOf(old[0]) ? -1 : 0;
    if (old[index]?.nodeName === child.nodeName) {
      for (const passed of old.splice(0, index)) passed.remove();
      morph(/** @type {Node} */ (old.shift()), child);
    } else {
      shown.insertBefore(child, old[0] ?? null);
    }
  }
  for (const left of old) left.remove();
}
