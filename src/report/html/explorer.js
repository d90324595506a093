// The menus that move the selection along one axis at a time.

const axisPicker = (settings) => picker({describe: axisName, ...settings});

/** Says at which values the axes that a chart does not show are held. */
function heldPhrase(selected, held) {
  const settings = held.map(
    (axis) => `${axisName(axis)}=${formatAxisValue(selected.coordinates.get(axis))}`);
  return settings.length > 0 && `Held at the selected state: ${settings.join(' ')}. `;
}

function coordinatePickers(states, selection) {
  const selected = selection.get();
  const family = sameBenchmark(states, selected);
  const differences = (state) => [...selected.coordinates].filter(
    ([axis, value]) => state.coordinates.get(axis) !== value).length;
  return [...selected.coordinates].map(([axis, current], place) => {
    const candidates = axis === benchmarkAxis ? states : family;
    const choose = (value) => selection.set(
      cheapest(candidates.filter((state) => state.coordinates.get(axis) === value), differences));
    return picker({id: `coordinate-${place}`, label: axisName(axis), current, choose,
      choices: axisValues(candidates, axis), describe: formatAxisValue});
  });
}

function mountExplorer(shared) {
  const {comparison: {states}, selection} = shared;
  byId('explorer').hidden = states.every((state) => state.coordinates.size === 1);
  keepDrawn([selection], () => refill(byId('coordinates'), coordinatePickers(states, selection)));
  mountSweep(shared);
  mountHeatMap(shared);
}
