"""The HTML report, made by `show` from saved comparisons and used in a real browser."""

import itertools
import json
import math
from pathlib import Path

import pytest

from browser import CHROMIUM, chromium
from helpers import PHOTOFINISH, run

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

ROWS = "#table tbody tr"
SELECTED = "#detail h2"


def sides(base, target):
    return {"base": base, "target": target}


def state(benchmark, delta=0.0, axes=None, time=1e-3, **more):
    target = time * (1 + delta)
    return {
        "suite": "kernels",
        "benchmark": benchmark,
        "axes": axes or {},
        "metric": "gpu_time",
        "unit": "s",
        "status": "same" if abs(delta) < 0.01 else "slower" if delta > 0 else "faster",
        "delta": delta,
        "interval": [delta - 0.002, delta + 0.002],
        "threshold": 0.01,
        **sides(time, target),
        **more,
    }


def unmeasured(benchmark, status, reason):
    nothing = {"delta": None, "interval": None, **sides(None, None)}
    return state(benchmark, status=status, reason=reason) | nothing


def raced(benchmark, delta, **more):
    """A state with all that a race records."""
    quantiles = [[time * (1 + step / 1000) for step in range(41)] for time in (1, 1 + delta)]
    rounds = [{"lead": lead, "log_ratio": math.log1p(delta)} for lead in ["base", "target"] * 4]
    return state(
        benchmark,
        delta,
        time=1,
        distribution=sides(*quantiles),
        observations=rounds,
        bytes=sides(10**12, 10**12),
        peak_bandwidth=4.8e12,
        **more,
    )


MIXED = [
    state("copy", 0.002, time=5e-6),
    raced("transpose", -0.83),
    state("scan", 0.02, time=20e-3),
    unmeasured("sort", "failed", "on target only: out of memory"),
    raced("series", 0.04),
]
GRID = [
    raced("reduce", 0.05 * block * (kind == "F64"), axes={"T": kind, "n": str(n), "b": str(block)})
    for kind, n, block in itertools.product(["I32", "F64"], [2**24, 2**16, 2**20], [1, 2])
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def show(browser):
    """Opens the report of these states. It must log no error, and request nothing but itself."""
    page = Path("report.html").resolve()

    def open_report(states, **heading):
        saved = {
            "schema": "photofinish.comparison/1",
            "verdict": "regression",
            "threshold": 0.01,
            **sides({"label": "main"}, {"label": "feature"}),
            **heading,
            "states": states,
        }
        Path("saved.json").write_text(json.dumps(saved))
        result = run(PHOTOFINISH, "show", "saved.json", "--format", "html")
        assert result.returncode == 0, result.stderr
        page.write_text(result.stdout)
        browser.open(page)
        return browser

    browser.resize(1400)
    browser.prefer("light")
    yield open_report
    assert not any("NaN" in text for text in browser.each("#report", "node.outerHTML"))
    assert browser.errors == []
    assert len(browser.requests) == 1


def names(page):
    return page.each(f"{ROWS} .state", "node.firstChild.textContent")


def test_the_verdict_leads_and_what_needs_attention_comes_first(show):
    gpu = {"name": "NVIDIA H200", "driver_version": "580", "cuda_version": "13.0"}
    page = show(MIXED, hardware={"gpu": gpu}, warnings=["The GPUs differ."], notes=["Clocks."])
    assert page.text("h1") == "Regression"
    assert page.text("#tally") == "1 failed, 2 slower, 1 faster, 1 same"
    assert page.text("#summary .alert") == "Warning: The GPUs differ."
    assert "NVIDIA H200" in page.text("#summary")
    assert page.text("#means").startswith("kernels -")
    assert "Clocks." in page.text("#about")
    assert names(page) == ["sort", "series", "scan", "transpose", "copy"]
    copy = ["same", "copy", "5.000 µs", "5.010 µs", "+0.20%", "+0.00% to +0.40%"]
    assert page.texts(f"{ROWS}:last-child td") == copy


def test_a_state_skipped_on_both_sides_comes_last(show):
    both = unmeasured("sort", "skipped", "too big")
    page = show([both, state("copy"), both | {"benchmark": "scan", "base": 1e-3}])
    assert (names(page), page.text(SELECTED)) == (["scan", "copy", "sort"], "scan")


def test_a_large_change_leaves_room_to_see_a_small_one(show):
    page = show([raced("transpose", -0.83), raced("series", 0.04), state("copy")])
    faster, same, slower = (
        page.one(f"#changes .mark.{tone}", "node.getBBox().x")
        for tone in ("good", "neutral", "bad")
    )
    assert slower - same > (same - faster) / 4 > 0


def test_columns_sort_both_ways_with_missing_values_last(show):
    page = show(MIXED)
    page.click("#sort-change")
    assert names(page) == ["series", "scan", "copy", "transpose", "sort"]
    page.press("Enter")
    assert names(page) == ["transpose", "copy", "scan", "series", "sort"]
    page.click("#sort-state")
    assert names(page) == ["copy", "scan", "series", "sort", "transpose"]


def test_text_and_status_filter_the_table_and_the_plot(show):
    page = show(MIXED)
    page.fill("#search", "MEMORY target")
    assert names(page) == ["sort"]
    page.fill("#search", "an")
    assert names(page) == ["scan", "transpose"]
    page.click("#status-slower")
    assert names(page) == ["scan"]
    assert "transpose" not in page.texts("#changes text")
    page.fill("#search", "no such state")
    assert (names(page), page.text("#changes")) == ([], "No state matches.")


def test_small_changes_start_hidden_and_the_page_says_so(show):
    page = show(MIXED, hide_below=0.03)
    assert names(page) == ["sort", "series", "transpose"]
    assert page.text("#small-changes") == "Hide 2 states that changed by under 3%"
    page.click("#hide-small")
    assert len(names(page)) == len(MIXED)


def test_a_small_change_stays_if_it_is_implausible_or_another_metric_moved(show):
    memory = {"metric": "peak_memory", "unit": "B", **sides(100, 103)}
    moves = {"grew": 0.03, "shrank": -0.5, "appeared": None, "crept": 0.02}
    states = [state(name, others=[memory | {"delta": delta}]) for name, delta in moves.items()]
    page = show([state("cheat", -0.02, implausible=True), *states], hide_below=0.03)
    assert names(page) == ["cheat", "grew", "shrank", "appeared"]


def test_the_plot_the_table_and_the_keyboard_select_a_state(show):
    page = show(MIXED)
    assert page.text("#reason") == "on target only: out of memory"
    page.click("#changes .mark.good")
    assert page.text(SELECTED) == page.text(f"{ROWS}[aria-current] .state") == "transpose"
    assert len(page.texts("#distributions .area")) == 2
    assert page.one("#rounds", "node.ariaLabel").count("-83.0%") == 8
    page.press("ArrowUp")
    assert page.text(SELECTED) == "copy"
    page.click(f"{ROWS}:nth-child(2)")
    assert page.text(SELECTED) == "series"
    page.press("ArrowDown", "ArrowDown")
    assert page.text(SELECTED) == "transpose"


def test_saved_files_show_repeats_and_other_metrics_and_admit_to_having_no_samples(show):
    memory = {"metric": "peak_memory", "unit": "B", "delta": 1.0, **sides(2**20, 2**21)}
    rate = {"metric": "byte_rate", "unit": "B/s", "better": "higher", "time": 2e12}
    repeats = sides([2e12, 2.1e12], [1e12, 1.1e12])
    slower = state("copy", -0.5, status="slower", repeats=repeats, others=[memory], **rate)
    page = show([slower], kind="files")
    assert page.texts("#figures td") == ["bandwidth", "2.00 TB/s", "1.00 TB/s"]
    assert page.texts("#others td") == ["peak memory", "1.00 MiB", "2.00 MiB", "+100.0% worse"]
    assert len(page.texts("#repeats .line")) == 2
    assert "No samples were saved" in page.text("#detail")
    assert "higher is better" in page.text("#changes")
    assert "seed" not in page.texts("dt")


@pytest.mark.parametrize("count", [1, 19])
def test_a_few_samples_are_dots_and_not_a_curve(show, count):
    page = show([state("copy", distribution=sides([1e-3] * count, [1e-3] * 20))])
    assert page.each("#distributions .area", "node.classList[1]") == ["target"]
    assert page.one("#distributions .base", "node.getAttribute('d')").count("M") == count
    assert f"Each dot is a sample: {count} on base," in page.text("#detail")


def test_any_axis_can_be_swept_against_the_peak(show):
    page = show(GRID)
    assert {"2^16", "2^20", "2^24", "n", "peak 4.80 TB/s"} <= {*page.texts("#sweep-bandwidth text")}
    page.choose("#sweep-axis", "T")
    assert {"I32", "F64", "T"} <= {*page.texts("#sweep-value text")}
    page.choose("#coordinate-2", "2^16")
    assert page.text(SELECTED) == "reduce T=F64 n=2^16 b=2"


def test_each_device_has_its_own_peak_and_no_line_joins_them(show):
    gpus = [{"device": 0, "peak_bandwidth": 3e12}, {"device": 1, "peak_bandwidth": 2e12}]
    page = show([raced("copy", gpu["device"], axes={"T": t}) | gpu for gpu in gpus for t in "AB"])
    assert page.texts("#sweep-bandwidth .strong") == ["T", "peak 2.00 TB/s"]
    page.choose("#sweep-axis", "Device")
    assert page.texts("#sweep-bandwidth .strong") == ["Device", "peak 3.00 TB/s", "peak 2.00 TB/s"]
    assert page.texts("#sweep .line") == []


def test_the_heat_map_takes_any_two_axes_and_selects(show):
    page = show(GRID)

    def cells():
        return sorted(text for text in page.texts("#heat-map text") if text.endswith("%"))

    assert cells() == ["+10.0%"] * 3 + ["+5.0%"] * 3
    page.choose("#heat-columns", "T")
    assert cells() == ["+0.00%", "+0.00%", "+10.0%", "+5.0%"]
    page.click("#heat-map .outline")
    page.press("ArrowLeft", "ArrowUp")
    assert page.text(SELECTED) == "reduce T=I32 n=2^24 b=1"
    page.choose("#heat-rows", "n")
    assert cells() == ["+0.00%"] * 3 + ["+5.0%"] * 3
    page.choose("#heat-others", "any value")
    assert cells() == ["+0.00%"] * 3 + ["+10.0%"] * 3


@pytest.mark.parametrize(
    ("pattern", "axes"),
    [
        ("BM_copy/size:{}/{}/real_time", ["size", "argument 2"]),
        ("test_x[{}-{}]", ["parameter 1", "parameter 2"]),
    ],
)
def test_axes_are_found_in_names(show, pattern, axes):
    page = show([state(pattern.format(size, ways)) for size in (8, 64, 512) for ways in (1, 2)])
    assert page.texts("#sweep-axis option") == axes


def test_the_theme_follows_the_system_until_it_is_toggled(show):
    page = show(MIXED)

    def background():
        return page.one("body", "getComputedStyle(node).backgroundColor")

    light = background()
    page.prefer("dark")
    assert background() != light
    page.click("#theme")
    assert (background(), page.text("#theme")) == (light, "Dark theme")


def test_a_phone_needs_no_sideways_scrolling(show):
    page = show([*GRID, state("long" * 40, 0.5)], command="photofinish " + "x" * 200)
    page.resize(360)
    assert page.one("html", "node.scrollWidth <= node.clientWidth")


@pytest.mark.parametrize(
    "text",
    ["</script><script>throw 1</script>", "<!--<script>", "a|b =1+1 \"'&lt;\\", "__proto__"],
)
def test_hostile_text_stays_text(show, text):
    named = {"suite": text, "reason": text, "metric": text}
    states = [raced(text, 0.1, axes={text: value}, **named) for value in (text, "{comparison}")]
    heading = {"warnings": [text], "notes": [text], "command": text, "base": {"label": text}}
    page = show(states, **heading)
    assert page.text(SELECTED) == page.text(f"{ROWS}:first-child .state") == f"{text} {text}={text}"
    assert page.text("#reason") == page.text("code") == page.text("#sweep-axis") == text
    assert page.text("#summary").count(text) == 3
    assert len(page.texts("script")) == 2


def test_the_page_may_not_load_anything(show):
    page = show(MIXED)
    refusal = """new Promise((done) => {
      addEventListener('securitypolicyviolation', (event) => done(event.effectiveDirective));
      fetch('data:,').then(() => done('loaded'), () => {});
    })"""
    assert page.evaluate(refusal) == "connect-src"
    page.open(Path("report.html"))


@pytest.mark.parametrize(
    "states",
    [[], [unmeasured("sort", "skipped", "too big")], [state("idle", time=0, interval=None)]],
    ids=["no state", "nothing measured", "no time"],
)
def test_an_unfinished_race_with_little_to_show(show, states):
    page = show(states, verdict="unresolved", unfinished="interrupted")
    assert page.text("h1") == "Unresolved"
    assert page.text("#summary .alert") == "Not finished: interrupted"
    assert len(names(page)) == len(states)
    assert not page.one("#explorer", "node.checkVisibility()")


def test_ten_thousand_states_keep_the_document_small(show):
    page = show([state("copy", n / 20_000 - 0.25, axes={"n": str(n)}) for n in range(10_000)])
    assert page.text("#row-count") == "1–25 of 10,000 states"  # noqa: RUF001
    page.click("#sort-state")
    page.click("#next-page")
    assert page.text(f"{ROWS}:first-child .state") == "copy n=25"
    assert len(page.each("*", "0")) < 2000
    page.fill("#search", "n=9999")
    assert page.texts(f"{ROWS} .state") == ["copy n=9999"]


def test_an_accepted_slowdown_says_how_it_was_accepted(show):
    states = [state("scan", 0.2, accepted="label"), state("sort", 0.1)]
    url = "https://example.invalid/owner/name/pull/7"
    page = show(states, acceptance={"label": "<b>meant"}, pull_request={"number": 7, "url": url})
    (tally,) = page.each("#tally", "node.textContent")
    assert tally == "2 slower; 1 accepted by the label '<b>meant'"
    assert ["(accepted)" in row for row in page.each(ROWS, "node.textContent")] == [True, False]
    assert url in page.each("#about", "node.textContent")[0]
