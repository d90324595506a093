// What the charts share: a frame, axes, and pointing at a state.

const textRuler = document.createElement('canvas').getContext('2d');
textRuler.font = `11px ${getComputedStyle(document.body).fontFamily}`;
const textWidth = (text) => textRuler.measureText(text).width;

/** Measuring is slow, so of a long list only the longest texts are measured. */
function widestText(texts) {
  const longest = texts.toSorted((a, b) => b.length - a.length).slice(0, 50);
  return Math.ceil(Math.max(0, ...longest.map(textWidth)));
}

/** Drops the middle of a text that is too wide, since both ends tell states apart. */
function shortened(text, width) {
  if (textWidth(text) <= width) return text;
  const letters = [...text];
  for (let kept = Math.min(letters.length >> 1, Math.floor(width / 6)); kept > 0; --kept) {
    const short = `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
    if (textWidth(short) <= width) return short;
  }
  return '…';
}

const label = (x, y, anchor, text, classes) =>
  svg('text', {x: pixel(x), y: pixel(y), 'text-anchor': anchor, class: classes}, text);

/** A chart's size, and the edges of its plotting area. */
function makeFrame(width, height, {left = 62, right = 12, top = 8, bottom = 40} = {}) {
  return {width, height, left, top, right: width - right, bottom: height - bottom};
}

/** The ticks that fit, each with its position `at`. Earlier ones have the first claim. */
function spacedTicks(scale, spacing) {
  const kept = [];
  for (const tick of scale.ticks) {
    const at = scale(tick.value);
    if (kept.every((other) => Math.abs(other.at - at) >= spacing)) kept.push({...tick, at});
  }
  return kept;
}

function bottomAxis(frame, scale, {title, grid = true} = {}) {
  const widest = Math.min(widestText(scale.ticks.map((tick) => tick.label)),
    Math.max(72, (scale.size ?? Infinity) - 6));
  const ticks = spacedTicks(scale, widest + 5);
  const middle = (frame.left + frame.right) / 2;
  return [
    grid && path('grid', ticks.map(({at}) => upright(at, frame.top, frame.bottom))),
    path('axis', across(frame.left, frame.right, frame.bottom),
      ticks.map(({at}) => upright(at, frame.bottom, frame.bottom + 4))),
    ticks.map((tick) => label(tick.at, frame.bottom + 14, 'middle', shortened(tick.label, widest))),
    title && label(middle, frame.bottom + 32, 'middle', shortened(title, frame.width), 'strong'),
  ];
}

function leftAxis(frame, scale, {grid = true} = {}) {
  const ticks = spacedTicks(scale, 14);
  return [
    grid && path('grid', ticks.map(({at}) => across(frame.left, frame.right, at))),
    ticks.map((tick) =>
      label(frame.left - 7, tick.at, 'end', shortened(tick.label, frame.left - 7))),
  ];
}

function chart(frame, attributes, ...layers) {
  const {width, height} = frame;
  const viewBox = `0 0 ${width} ${height}`;
  return svg('svg', {class: 'chart', role: 'img', width, viewBox, ...attributes}, layers);
}

function figure(title, key, ...content) {
  return html('figure', {}, html('div', {class: 'card-head'}, html('h3', {}, title), key), content);
}

function hideTooltip() {
  byId('tooltip').hidden = true;
}

function showTooltip(text, {clientX, clientY}) {
  const tooltip = byId('tooltip');
  Object.assign(tooltip, {textContent: text, hidden: false});
  tooltip.style.left = '0';
  const left = clamp(clientX + 14, 4, document.documentElement.clientWidth - tooltip.offsetWidth);
  const above = clientY - tooltip.offsetHeight - 10;
  Object.assign(tooltip.style, {left: `${left}px`, top: `${above < 0 ? clientY + 18 : above}px`});
}

/**
 * The attributes that let a chart's {x, y, state} points be pointed at, clicked, and stepped
 * through with the arrow keys. `distance` takes a point's offsets from the pointer.
 */
function selecting({id, points, selection, distance = Math.hypot, step}) {
  const stateUnder = (event) => {
    const {left, top} = event.currentTarget.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    return cheapest(points, (one) => distance(one.x - x, one.y - y)).state;
  };
  const stepInOrder = (columns, rows) =>
    stepFrom(distinct(points.map(({state}) => state)), selection.get(), columns + rows);
  return {
    id,
    class: 'chart pointing',
    role: 'application',
    tabindex: 0,
    mousemove: (event) => showTooltip(describeState(stateUnder(event)), event),
    mouseleave: hideTooltip,
    click: (event) => selection.set(stateUnder(event)),
    keydown: onArrowKeys((columns, rows) => selection.set((step ?? stepInOrder)(columns, rows))),
  };
}

/** Marks for each side, from that side's points, and a line through them if `joined`. */
function sideLines(pointsOf, joined = true) {
  const mostMarks = 80;
  return sides.map((side) => {
    const points = pointsOf(side);
    return points.length > 0 && [
      joined && path(`line ${side}`, polyline(points)),
      (!joined || points.length <= mostMarks) &&
        marks(sideStyles[side], points, side === 'base' ? 5 : 3),
    ];
  });
}
