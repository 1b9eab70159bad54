// Builds elements. A string child always becomes text, so a name from a record can never become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | object>} Attributes */

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes `onclick` and the like are listeners, and `style` is an object.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (typeof value === 'object') {
      for (const [property, text] of Object.entries(value)) element.style.setProperty(property, text);
    } else if (value !== undefined && (value !== false || name.startsWith('aria-'))) {
      element.setAttribute(name, String(value));
    }
  }
  fill(element, children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Replaces an element's children. The keyboard's focus goes to the new control of the same name.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const name = (/** @type {Element} */ control) => control.getAttribute('aria-label') ?? control.textContent;
  const focused = document.activeElement;
  const hadFocus = focused && focused !== element && element.contains(focused);
  element.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
  if (hadFocus) {
    const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll('button, input, select')]);
    controls.find((control) => name(control) === name(focused))?.focus({ preventScroll: true });
  }
}

const ICONS = {
  first: 'M6 5v14M19 5l-9 7 9 7z',
  previous: 'M16 5l-9 7 9 7z',
  next: 'M8 5l9 7-9 7z',
  last: 'M18 5v14M5 5l9 7-9 7z',
  plus: 'M12 5v14M5 12h14',
  open: 'M3 6h6l2 3h10v10H3z',
  save: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  help: 'M9 9a3 3 0 1 1 4 3q-1 .5-1 2M12 17v.1M12 2a10 10 0 1 0 .1 0',
  undo: 'M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4',
  redo: 'M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4',
  list: 'M9 6h11M9 12h11M9 18h11M4 6v.1M4 12v.1M4 18v.1',
  bin: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
  hint: 'M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z',
  flag: 'M5 21V4h13l-3 4 3 5H5',
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': true }, svg('path', { d: ICONS[name] }));
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes & {icon?: keyof typeof ICONS}} options With the class `bare`, only the icon shows.
 */
export function button(label, onclick, { icon: name, ...attributes } = {}) {
  const named = name ? { 'aria-label': label, title: label } : {};
  return html(
    'button',
    { type: 'button', onclick, ...named, ...attributes },
    name && icon(name),
    html('span', {}, label),
  );
}

/**
 * @param {[string, string][]} choices Values, each with its label.
 * @param {string} value
 * @param {(value: string) => unknown} choose
 * @param {Attributes} attributes
 */
export function select(choices, value, choose, attributes = {}) {
  const options = choices.map(([key, label]) => html('option', { value: key, selected: key === value }, label));
  const element = html('select', attributes, ...options);
  element.addEventListener('change', () => choose(element.value));
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute('aria-label', label);
  return html('label', { class: 'field' }, html('span', {}, label), control);
}

export const wantsStillness = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

/** @param {unknown} error */
export const messageOf = (error) => capitalised(error instanceof Error ? error.message : String(error));
