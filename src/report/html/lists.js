// Small helpers for numbers and lists.

/** `low` wins if the bounds cross. */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const distinct = (items) => [...new Set(items)];

/** The least and the greatest. Math.min(...values) would overflow the stack on a large suite. */
const extent = (values) => values.reduce(
  ([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** The first item with the least cost. */
function cheapest(items, costOf) {
  let best;
  let least = Infinity;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < least) [best, least] = [item, cost];
  }
  return best;
}

/** The item `step` places from `current`, stopping at the ends; the first, if it is not there. */
function stepFrom(items, current, step) {
  const place = items.indexOf(current);
  return items[place < 0 ? 0 : clamp(place + step, 0, items.length - 1)];
}
