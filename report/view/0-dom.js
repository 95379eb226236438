// The scripts are joined in the order of their names, and share one scope. None of them parses a string as HTML.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element, such as "p.muted.small".
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(equip(document.createElement(tag), { class: classes.join(" ") || undefined, ...attributes }), children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return fill(equip(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/**
 * A name that starts with "--" is a CSS variable; the page's policy allows no style attribute.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @returns {E}
 */
function equip(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== undefined && (value !== false || name.startsWith("aria-"))) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 * @returns {E}
 */
function fill(element, ...children) {
  /** @param {Child} child */
  const add = (child) => void (Array.isArray(child) ? child.forEach(add) : child && element.append(child));
  element.replaceChildren();
  add(children);
  return element;
}

/**
 * @param {string} classes
 * @param {() => void} click
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function button(classes, click, attributes, ...children) {
  return el("button" + classes, { type: "button", click, ...attributes }, children);
}

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 * @returns {Child[]}
 */
function message(text) {
  return text.split(/`([^`]*[^`\s][^`]*)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part));
}

/**
 * @param {string} text
 * @returns {string}
 */
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} n
 * @returns {string}
 */
function number(n) {
  return n.toLocaleString("en");
}

/**
 * @param {number} n
 * @param {string} noun
 * @returns {string}
 */
function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {string} text
 * @returns {string} the text as one word of a POSIX shell
 */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} key
 * @returns {HTMLElement} a reminder of a shortcut; a screen reader learns of it from aria-keyshortcuts
 */
function keyHint(key) {
  return el("kbd", { "aria-hidden": true }, key);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 * @returns {Map<K, T[]>}
 */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * Draws a page of items, and the next when the reader asks for it.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child} draw
 * @param {{shown: number, step: number}} paging remembers how far the reader got
 * @returns {Child[]}
 */
function paged(items, draw, paging) {
  /** @param {number} from @returns {Child[]} */
  const page = (from) => {
    const left = items.length - paging.shown;
    const more = button(".more", () => {
      const start = paging.shown;
      paging.shown += paging.step;
      const added = [...el("div", {}, page(start)).children];
      more.replaceWith(...added);
      keepPlace();
      (added[0].matches("button") ? /** @type {HTMLElement} */ (added[0]) : added[0].querySelector("button"))?.focus({ preventScroll: true });
    }, {}, left > paging.step ? `Show ${paging.step} more of ${number(left)}` : `Show ${left} more`);
    return [items.slice(from, paging.shown).map(draw), left > 0 && more];
  };
  return page(0);
}

/**
 * Lets the arrow keys move among a group of buttons, of which only one is a tab stop.
 * @param {KeyboardEvent} event
 */
function rove(event) {
  const buttons = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  if (at < 0) return;
  const here = buttons[at].getBoundingClientRect();
  /** @param {HTMLElement} other */
  const inColumn = (other) => Math.abs(other.getBoundingClientRect().left - here.left) < 2;
  /** @type {Record<string, () => HTMLElement | undefined>} */
  const targets = {
    ArrowRight: () => buttons[at + 1],
    ArrowLeft: () => buttons[at - 1],
    ArrowDown: () => buttons.slice(at + 1).find(inColumn),
    ArrowUp: () => buttons.slice(0, at).findLast(inColumn),
    Home: () => buttons[0],
    End: () => buttons.at(-1),
  };
  const target = targets[event.key]?.();
  if (!target) return;
  event.preventDefault();
  buttons[at].tabIndex = -1;
  target.tabIndex = 0;
  target.focus();
}
