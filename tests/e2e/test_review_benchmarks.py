"""The checks of benchmarks. A line with a fault ends with `//! CHECK`."""

import random
import re
from pathlib import Path

from helpers import commit, git, write
from reviews import benchmark, line_at, local, problems, start

WORK = "work<<<1, 32, 0, launch.get_stream()>>>(n);"
TIMES_DEFAULT = (
    "state.set_cuda_stream(nvbench::make_cuda_stream_view(cudf::get_default_stream().value()));"
)
TIMES_OWN = "rmm::cuda_stream own; state.set_cuda_stream(nvbench::make_cuda_stream_view(own));"
HELPER = "void queue(int n, cudaStream_t on) {{\n work<<<1, 32, 0, {}>>>(n); {}\n}}"
SHARED = """template <bool Wide> void run(nvbench::state& state) {{
  {}
}}
void narrow(nvbench::state& s) {{ run<false>(s); }}
void WIDE_ONE(nvbench::state& s) {{ run<true>(s); }}
NVBENCH_BENCH(narrow);
NVBENCH_BENCH(WIDE_ONE).add_int64_axis("Width", {{8}});
"""

SOUND = {
    "plain": benchmark(WORK),
    "stream_in_variable": benchmark("auto s = launch.get_stream(); k<A<B>><<<g, b, 0, s>>>(n);"),
    "stream_in_helper": benchmark(
        "queue(n, launch.get_stream());", outside=HELPER.format("on", "")
    ),
    "stream_of_state": benchmark("k<<<1, 1, 0, s>>>();", "auto& s = state.get_cuda_stream();"),
    "stream_in_handle": benchmark("cublasSetStream(h, launch.get_stream()); cublasSaxpy(h, n);"),
    "default_is_timed": benchmark("k<<<1, 1>>>(); cudf::sort(t);", TIMES_DEFAULT, "sync"),
    "own_is_timed": benchmark("k<<<1, 1, 0, own.value()>>>();", TIMES_OWN),
    "set_elsewhere": benchmark("k<<<1, 1>>>();", "prepare(state);"),
    "joined": benchmark("k<<<1, 1, 0, side>>>(); cudaDeviceSynchronize();", tags="sync"),
    "address": benchmark(f"use(&v[0]); {WORK}", "thrust::device_vector<int> v(n);"),
    "only_words": benchmark(f'{WORK} log("cudaMalloc(p)", R"x(k<<<1, 1>>>(}})x"); // cudaFree(p);'),
    "dead_branch": benchmark(f"{WORK}\n#if 0\ncudaDeviceSynchronize();\n#endif"),
    "device_sync": benchmark("each(launch.get_stream(), [] __device__(auto g) { g.sync(); });"),
    "nosync": benchmark("thrust::fill(thrust::cuda::par_nosync.on(launch.get_stream()), a, b, 1);"),
    "device_copy": benchmark(f"{WORK} cudaMemcpy(a, b, n, cudaMemcpyDeviceToDevice);"),
    "tags_in_variable": benchmark(
        f"{WORK} cudaDeviceSynchronize();", "constexpr auto t = nvbench::exec_tag::sync;"
    ).replace("exec([", "exec(t, ["),
    "outside_timer": benchmark(
        f"thrust::device_vector<int> v(n); timer.start(); {WORK} timer.stop(); cudaFree(p);",
        tags="timer",
    ),
    "timer_per_branch": benchmark(
        f"if (n) {{ timer.start(); {WORK} timer.stop(); }} "
        "else { timer.start(); f(); timer.stop(); }",
        tags="timer",
    ),
    "timer_in_guard": benchmark(f"scoped guard(timer); {WORK}", tags="timer"),
    "reference": benchmark(f"thrust::device_vector<int>& v = in; {WORK}"),
    "filler_is_measured": benchmark(
        "thrust::sequence(on(launch), v.begin(), v.end());", "", "sync"
    ),
    "cpu_only": benchmark("parse(text);", axes=".set_is_cpu_only(true)"),
    "axis_with_default": benchmark(WORK, 'state.get_string_or_default("Mode", "a");'),
    "axis_of_types": benchmark(WORK, 'state.get_string("K");', axes='.set_type_axes_names({"K"})'),
    "axis_is_computed": benchmark(WORK, 'state.get_int64("M");', axes=".add_int64_axis(f(), {1})"),
    "not_an_axis": benchmark(WORK, 'summary.get_float64("value");'),
    "axis_of_one": SHARED.format('if constexpr (Wide) { state.get_int64("Width"); }'),
}
FAULTY = {
    "no_stream": benchmark("work<<<1, 32>>>(n); //! launch-stream"),
    "null_stream": benchmark(f"{WORK}\nk<T, 2><<<dim3(1, 2), 1, 0, 0>>>(); //! launch-stream"),
    "other_stream": benchmark(
        "cudaMemsetAsync(p, 0, n, side); //! launch-stream", "cudaStream_t side;" + TIMES_DEFAULT
    ),
    "default_is_not_timed": benchmark(
        "cudf::sort(t, cudf::get_default_stream()); //! launch-stream", TIMES_OWN, "sync"
    ),
    "helper_drops_stream": benchmark(
        "queue(n, launch.get_stream());", outside=HELPER.format("0", "//! launch-stream")
    ),
    "cub_by_macro": benchmark('TRY(cub::DeviceScan::Sum, "failed", a, b); //! launch-stream'),
    "unused_launch": benchmark("library::run(n);").replace(
        "launch) {", "launch) { //! launch-stream"
    ),
    "wait": benchmark(f"{WORK}\nCHECK(cudaStreamSynchronize(launch.get_stream())); //! sync-tag"),
    "wait_in_macro": benchmark(
        f"{WORK} WAIT;", outside="#define WAIT s.synchronize() //! sync-tag"
    ),
    "wait_in_lambda": benchmark(
        f"{WORK} fetch();", "auto fetch = [&] {\ncudaMemcpy(a, b, 4, k); //! sync-tag\n};"
    ),
    "thrust": benchmark(
        "thrust::sort(thrust::cuda::par.on(launch.get_stream()), a, b); //! sync-tag"
    ),
    "cudf": benchmark("cudf::strings::strip(in); //! sync-tag", TIMES_DEFAULT),
    "spaced_launch": benchmark(f"{WORK}\nk << <1, 1 >> > (n); //! launch-stream"),
    "by_pointer": benchmark(f"{WORK}\n(*k)<<<1, 1>>>(n); //! launch-stream"),
    "function_object": """struct runner {
  void operator()(nvbench::launch&) const { k<<<1, 1>>>(); } //! launch-stream
};
void measure(nvbench::state& s) { s.exec(runner{}); }
""",
    "element": benchmark(f"{WORK}\nint x = v[0]; //! sync-tag", "thrust::device_vector<int> v(n);"),
    "empty_timer": benchmark(
        f"{WORK}\ntimer.start(); //! manual-timer\ntimer.stop();", tags="timer"
    ),
    "malloc": benchmark(f"cudaMalloc(&p, n); //! timed-allocation\n{WORK}"),
    "vector": benchmark(f"thrust::device_vector<T> const v(n); //! timed-allocation\n{WORK}"),
    "host_vector": benchmark(f"std::vector<float> v(n); //! timed-allocation\n{WORK}"),
    "array": benchmark(f"auto* p = new float[n]; //! timed-allocation\n{WORK}"),
    "random": benchmark(f"auto t = create_random_table(n); //! timed-generation\n{WORK}"),
    "sequence": benchmark(
        "thrust::sequence(on(launch), v.begin(), v.end()); //! timed-generation\n"
        "thrust::sort(on(launch), v.begin(), v.end());",
        tags="sync",
    ),
    "unused_timer": benchmark(WORK, tags="timer").replace("timer) {", "timer) { //! manual-timer"),
    "no_stop": benchmark(f"timer.start(); //! manual-timer\n{WORK}", tags="timer"),
    "no_start": benchmark(f"{WORK}\ntimer.stop(); //! manual-timer", tags="timer"),
    "stop_in_branch": benchmark(
        f"timer.start(); //! manual-timer\n{WORK} if (n > 1) timer.stop();", tags="timer"
    ),
    "early_return": benchmark(
        f"timer.start();\nif (n == 0) return; //! manual-timer\n{WORK} timer.stop();", tags="timer"
    ),
    "timer_in_loop": benchmark(
        f"for (;;) {{ timer.start(); //! manual-timer\n{WORK} timer.stop(); }}", tags="timer"
    ),
    "misspelt": benchmark(WORK, 'state.get_int64("n"); //! undeclared-axis'),
    "by_constant": benchmark(
        WORK, "state.get_int64(key); //! undeclared-axis", outside='auto key = "M";'
    ),
    "one_lacks_it": SHARED.format('state.get_int64("Width"); //! undeclared-axis'),
    "none_has_it": SHARED.format('if (Wide) state.get_int64("Depth"); //! undeclared-axis'),
    "wrong_type": benchmark(WORK, 'state.get_float64("N"); //! axis-type'),
    "wrong_default": benchmark(WORK, 'state.get_string_or_default("N", ""); //! axis-type'),
    "made_by_macro": """#define BENCH(x) void b_##x(nvbench::state& s) { f(s); } \\
  NVBENCH_BENCH(b_##x).add_string_axis(#x, {"a"})
void f(nvbench::state& s) { s.get_int64("size"); } //! axis-type
BENCH(size);
""",
}
CASES = {f"bench/{name}.cu": text for name, text in (SOUND | FAULTY).items()}


def marked(files):
    return sorted(
        (path, number, found[1])
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (found := re.search(r"//! (\S+)", line))
    )


def found_in(report):
    return sorted((one["file"], one["line"], one["check"]) for one in report["findings"])


def test_each_fault_is_found_on_its_line_and_nothing_else():
    start()
    commit(CASES)
    assert len(marked(CASES)) == len(FAULTY)
    assert found_in(local("feedback")) == marked(CASES)


def test_layout_comments_and_line_ends_change_no_finding():
    seeded = random.Random(1)
    gaps = ["", "", " ", "\n", "\n\t", " /* cudaMalloc(p); { */ ", ' // "k<<<1,1>>>()\n']

    def scattered(line):
        if line.startswith("#") or '"' in line or "##" in line:
            return line
        code, _, mark = line.partition("//")
        if mark:
            return code.replace("(", " /* ) */ ( ") + "//" + mark
        return re.sub(r"[(,;{]", lambda sign: sign[0] + seeded.choice(gaps), code)

    files = {path: "\n".join(map(scattered, text.split("\n"))) for path, text in CASES.items()}
    start()
    write({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})
    assert found_in(local("feedback")) == marked(files)


def test_broken_code_is_borne_and_every_place_exists():
    seeded = random.Random(2)
    words = re.findall(r'"[^"\n]*"|\w+|<<<|::|\S|\n', "".join(CASES.values()))
    files = {}
    for index, text in enumerate(CASES.values()):
        parts = re.split(r"(\W)", text)
        for _ in range(seeded.randrange(1, 6)):
            parts[seeded.randrange(len(parts))] = seeded.choice(["", *seeded.sample(words, 2)])
        files[f"{('bench', 'include', 'src')[index % 3]}/{index}.cuh"] = "".join(parts)
    start(dict(zip(files, CASES.values(), strict=True)))
    write(files)
    for mode, key in (("feedback", "findings"), ("adversarial", "questions")):
        items = local(mode)[key]
        assert items
        assert all(line_at(one) is not None for one in items)


def test_a_changed_header_is_checked_with_the_programs_that_include_it():
    helper = 'inline auto size(nvbench::state& state) {{ return state.get_int64("{}"); }}\n'
    user = benchmark(WORK, "auto m = size(state);", outside='#include "common/size.hpp"')
    start({"bench/common/size.hpp": helper.format("N"), "bench/a.cu": user})
    write({"bench/common/size.hpp": helper.format("Size")})
    report = local("feedback")
    assert found_in(report) == [("bench/common/size.hpp", 1, "undeclared-axis")]
    assert problems(report, "undeclared-axis") == [
        "The axis 'Size' is read, but 'measure' declares only N."
    ]
    assert [one["name"] for one in report["suites"]] == ["bench/a.cu"]


def test_a_fault_that_base_has_is_a_note_even_after_a_rename():
    start({"bench/a.cu": FAULTY["malloc"], "bench/untouched.cu": FAULTY["wait"]})
    git("mv", "bench/a.cu", "bench/b.cu")
    write(
        {"bench/b.cu": FAULTY["malloc"].replace("cudaMalloc", "cudaMalloc(&q, 1);\n    cudaMalloc")}
    )
    seen = [(line_at(one)[:13], one["severity"]) for one in local("feedback")["findings"]]
    assert seen == [("cudaMalloc(&q", "warning"), ("cudaMalloc(&p", "note")]


def test_code_past_a_limit_is_named_and_the_rest_is_checked():
    doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
    start()
    write(
        {
            "bench/bomb.cu": doubling + "M40",
            "bench/deep.cu": "(" * 5000,
            "bench/large.cu": " " * (3 << 20),
            "bench/wait.cu": FAULTY["wait"],
        }
    )
    Path("bench/wide.cu").write_text(FAULTY["wait"], encoding="utf-16")
    report = local("feedback")
    assert [one["file"] for one in report["findings"]] == ["bench/wait.cu"]
    causes = ["expand to over 500000", "nest over 256", "limit of 2097152 bytes", "UTF-16"]
    assert all(cause in line for cause, line in zip(causes, report["unread_code"], strict=True))
