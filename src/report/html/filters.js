// The search box and the status buttons, which narrow both the plot of changes and the table.

function mountFilters({ranked, matching}) {
  const wanted = new Set();

  function apply() {
    const words = byId('search').value.toLowerCase().split(/\s+/);
    matching.set(ranked.filter((state) => (wanted.size === 0 || wanted.has(state.status)) &&
      words.every((word) => state.searchText.includes(word))));
  }

  function statusButton([status, count]) {
    const click = (event) => {
      if (!wanted.delete(status)) wanted.add(status);
      event.currentTarget.setAttribute('aria-pressed', wanted.has(status));
      apply();
    };
    return html('button', {id: `status-${status}`, class: 'tag', 'aria-pressed': 'false', click},
      statusTag(status), html('span', {class: 'quiet'}, formatCount(count)));
  }

  refill(byId('statuses'), tally(ranked).map(statusButton));
  byId('search').addEventListener('input', apply);
}
