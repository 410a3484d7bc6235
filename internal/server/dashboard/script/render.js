// Drawing a list. Whatever comes from the catalogue is inserted as text.

const CARD_FIELDS = ["url", "image", "price", "currency"];
const MIDDLE_BUTTON = 1;
const CONTROLS = "a[href], button";

/**
 * @typedef {object} Look
 * @property {string} [heading] drawn only with a list that has entries
 * @property {(entry: Entry) => string} [link] a product's address, in place of the catalogue's url
 * @property {HTMLTemplateElement | ((entry: Entry) => Node | string)} [template] what a card holds
 */
/** @typedef {ListOptions & Place & Look & {product?: string, products?: string[]}} RenderOptions */

/**
 * The last call for each element, so that a slow reply does not replace a newer list.
 * @type {WeakMap<Element, symbol>}
 */
const latestRender = new WeakMap();
/**
 * Lists to fetch again once there is a visitor, who may be held out.
 * @type {Map<Element, RenderOptions>}
 */
const renderedWithoutConsent = new Map();

/**
 * Fetches a list, draws it, and records its showing and its clicks.
 * @param {Element | string} target an element or a selector
 * @param {RenderOptions} [options]
 * @returns {Promise<List>} empty if the list could not be fetched
 */
async function render(target, options = {}) {
  const element = typeof target === "string" ? document.querySelector(target) : target;
  if (!element) {
    throw new Error(`recs.render found no element: ${target}`);
  }
  const call = Symbol();
  latestRender.set(element, call);
  if (!hasConsent()) {
    renderedWithoutConsent.set(element, options);
  }

  const { product, products, placement, anchor, heading, link, template, ...request } = options;
  const fetched = recommend(products ?? product, { ...request, fields: request.fields ?? CARD_FIELDS });
  const list = await fetched.catch((error) => console.warn("recs: the list could not be fetched", error));
  if (latestRender.get(element) !== call) {
    return list ?? [];
  }
  if (!list) {
    stopWatching(element);
    element.replaceChildren();
    return [];
  }
  const place = { placement, anchor: anchor ?? product };
  element.replaceChildren(...drawList(list, place, { heading, link, template }));
  shown(list, { ...place, element });
  return list;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} part
 * @param {(Node | string)[]} children
 */
function drawPart(name, part, ...children) {
  const element = document.createElement(name);
  element.className = `recs-${part}`;
  element.append(...children);
  return element;
}

/**
 * @param {List} list
 * @param {Place} place
 * @param {Look} look
 */
function drawList(list, place, look) {
  if (list.length === 0) {
    return [];
  }
  const cards = drawPart("ul", "list");
  // Safari takes a list without bullets for none, unless it has the role.
  cards.setAttribute("role", "list");
  for (const [index, entry] of list.entries()) {
    const card = drawPart("li", "card", drawCard(entry, look));
    card.dataset.product = entry.id;
    recordClicks(card, entry, { ...place, position: index + 1 });
    cards.append(card);
  }
  return look.heading ? [drawPart("h2", "heading", look.heading), cards] : [cards];
}

/**
 * @param {Entry} entry
 * @param {Look} look
 */
function drawCard(entry, { link, template }) {
  if (typeof template === "function") {
    return template(entry);
  }
  /** @type {Fields} */
  const values = {
    ...entry.fields,
    id: entry.id,
    name: entry.name || entry.id,
    price: formatPrice(entry.fields ?? {}),
    url: webAddress(link ? link(entry) : entry.fields?.url),
    image: webAddress(entry.fields?.image),
  };
  return template ? fillTemplate(template, values) : drawPlainCard(values);
}

/** @param {Fields} values */
function drawPlainCard({ name, price, url, image }) {
  const card = drawPart("a", "link");
  if (url) {
    card.href = url;
  }
  if (image) {
    // The name follows, so the picture needs no words.
    card.append(Object.assign(drawPart("img", "image"), { alt: "", loading: "lazy", src: image }));
  }
  card.append(drawPart("span", "name", name));
  if (price) {
    card.append(" ", drawPart("span", "price", price));
  }
  return card;
}

/**
 * Fills each element that has data-recs="FIELD".
 * @param {HTMLTemplateElement} template
 * @param {Fields} values
 */
function fillTemplate(template, values) {
  const card = document.importNode(template.content, true);
  for (const slot of card.querySelectorAll("[data-recs]")) {
    const field = slot.getAttribute("data-recs") ?? "";
    const value = values[field];
    if (slot instanceof HTMLImageElement) {
      setAddress(slot, "src", value);
    } else if (slot instanceof HTMLAnchorElement && field === "url") {
      setAddress(slot, "href", value);
    } else {
      slot.textContent = value ?? "";
    }
  }
  return card;
}

/**
 * @param {Element} element
 * @param {string} attribute
 * @param {unknown} value
 */
function setAddress(element, attribute, value) {
  const url = webAddress(value);
  if (url) {
    element.setAttribute(attribute, url);
  }
}

/** @param {unknown} value gives "" unless it is an http or https address, since others can run code */
function webAddress(value) {
  try {
    const url = new URL(String(value), document.baseURI);
    return value && ["http:", "https:"].includes(url.protocol) ? url.href : "";
  } catch {
    return "";
  }
}

/** @param {Fields} fields */
function formatPrice({ price, currency }) {
  if (typeof price !== "number") {
    return price ?? "";
  }
  /** @type {Intl.NumberFormatOptions} */
  const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  try {
    return price.toLocaleString(document.documentElement.lang || undefined, style);
  } catch {
    // The currency or the page's language is no standard code.
    return `${price} ${currency ?? ""}`.trim();
  }
}

/**
 * @param {HTMLElement} card
 * @param {Entry} entry
 * @param {Place & {position: number}} place
 */
function recordClicks(card, entry, place) {
  /** @param {MouseEvent} event */
  function onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const isOnControl = target.closest(CONTROLS) !== null || card.querySelector(CONTROLS) === null;
    const isRepeat = event.detail > 1;
    if (isOnControl && !isRepeat && event.button <= MIDDLE_BUTTON) {
      clicked(entry, place);
    }
  }
  // Capturing puts the click before whatever the card's own handlers track, such as a cart.
  card.addEventListener("click", onClick, { capture: true });
  card.addEventListener("auxclick", onClick, { capture: true });
  // "Open in new tab" in the browser's menu fires no click.
  card.addEventListener("contextmenu", () => noteClick(entry.id, clickFields(entry, place)));
}
