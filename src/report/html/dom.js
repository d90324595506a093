// Every node is made here. Strings only ever become text nodes, so no name can become markup.

const byId = (id) => document.getElementById(id);

const isPresent = (value) => value !== null && value !== undefined && value !== false;
const presentNodes = (children) =>
  children.flat(Infinity).filter((child) => isPresent(child) && child !== '');

/** Sets attributes and appends children, skipping absent ones. A function is an event handler. */
function assemble(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  for (const child of presentNodes(children)) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  assemble(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  assemble(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces a node's children. The keyboard's focus passes to the new node with the same id. */
function refill(parent, ...children) {
  const focusedId = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...presentNodes(children));
  if (focusedId) byId(focusedId)?.focus({preventScroll: true});
}

/** A value that the panels share. */
function observable(value) {
  const listeners = [];
  return {
    get: () => value,
    set(next) {
      if (next === value) return;
      value = next;
      for (const listener of listeners) listener();
    },
    watch: (listener) => listeners.push(listener),
  };
}

/** Calls `draw` now, and whenever one of the observables changes. */
function keepDrawn(observables, draw) {
  for (const one of observables) one.watch(draw);
  draw();
}

/** Lets a long name wrap after a / or a _, rather than within a word. */
const breakable = (text) =>
  text.split(/(?<=[/_])/).map((piece, place) => [place > 0 && html('wbr'), piece]);

const caption = (...children) => html('p', {class: 'caption'}, children);

const alertBox = (title, text) =>
  html('p', {class: 'alert'}, html('strong', {}, `${title}: `), text);

/** A list of [name, value] pairs, without those that have no value. */
function facts(pairs) {
  return html('dl', {class: 'facts'}, pairs.filter(([, value]) => value).map(
    ([name, value]) => [html('dt', {}, name), html('dd', {}, value)]));
}

/** A labelled menu. Of a very long list, it offers the part around the current choice. */
function picker({id, label, choices, current, describe, choose}) {
  const mostOptions = 200;
  const first = clamp(choices.indexOf(current) - mostOptions / 2, 0, choices.length - mostOptions);
  const offered = choices.slice(first, first + mostOptions);
  const unlisted = choices.length - offered.length;
  const change = (event) => choose(offered[event.target.selectedIndex]);
  return html('label', {}, label, html('select', {id, change},
    offered.map((choice) => html('option', {selected: choice === current}, describe(choice))),
    unlisted > 0 && html('option', {disabled: true}, `and ${unlisted} more, in the table`)));
}

/** A keydown handler that gives `move` the columns and rows by which an arrow key steps. */
function onArrowKeys(move) {
  const steps = new Map([
    ['ArrowLeft', [-1, 0]], ['ArrowRight', [1, 0]], ['ArrowUp', [0, -1]], ['ArrowDown', [0, 1]]]);
  return (event) => {
    if (!steps.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(...steps.get(event.key));
  };
}
