# The Debian package installs pytest for the system's Python, whichever comes first on the PATH.
PYTEST ?= $(shell command -v pytest-3 || echo python3 -m pytest)
PREFIX ?= $(HOME)/.local
JOBS ?= $(shell nproc)
KERNELS ?= ON
# For the wheel and the peers. A wheel serves one version of Python.
PYTHON ?= python3

.PHONY: build install demo test check test-build test-wheel lint format kernel-benchmarks gpu-bundle \
  gpu-test-build gpu-check bench tune transfer transfer-libraries transfer-bundle transfer-bench \
  python-tools wheel python-bench clean
.NOTPARALLEL:

build:
	@scripts/install-packages build
	cmake --preset default --log-level=WARNING -DPHOTOFINISH_BUILD_TESTS=OFF -DPHOTOFINISH_BUILD_PYTHON=OFF \
	  -DPHOTOFINISH_BUILD_KERNELS=$(KERNELS) -DPHOTOFINISH_BUILD_TRANSFER=$(KERNELS)
	cmake --build --preset default --parallel $(JOBS)
	@cmake --install build --prefix build/prefix >/dev/null

install: build
	cmake --install build --prefix "$(PREFIX)"

demo: KERNELS = OFF
demo: build
	python3 -m scripts.demo build

test-build: transfer-libraries
	@scripts/install-packages build test-build
	cmake --preset tests --log-level=WARNING -DPHOTOFINISH_BUILD_KERNELS=ON \
	  -DPHOTOFINISH_BUILD_TRANSFER=ON $(CMAKE_OPTIONS)
	cmake --build --preset tests --parallel $(JOBS)
	@cmake --install build --prefix build/prefix >/dev/null

python-tools:
	@scripts/install-packages python
	@scripts/install-python-tools python/requirements.txt build/python-tools

# Packed in the tests' own build folder, so that only the extensions are left to compile.
test-wheel: test-build python-tools
	rm -rf build/$@
	build/python-tools/bin/pip wheel --quiet --no-build-isolation --no-deps --wheel-dir build/$@ . \
	  $(addprefix --config-settings=,build-dir=build 'wheel.exclude=*transfer*' \
	    cmake.define.PHOTOFINISH_BUILD_TRANSFER=ON cmake.define.PHOTOFINISH_PYTHON_INT32_ONLY=ON)
	@cmake -B build --log-level=WARNING -UCMAKE_INSTALL_PREFIX >/dev/null # it was pip's temporary folder

test: test-wheel
	@scripts/install-packages test
	python3 -m scripts.run_tests --pytest "$(PYTEST)" --jobs $(JOBS)

check: test-wheel
	@scripts/install-packages test lint
	python3 -m scripts.run_tests --pytest "$(PYTEST)" --jobs $(JOBS) --lint

lint: test-wheel
	@scripts/install-packages lint
	scripts/lint

format:
	@scripts/install-packages lint
	scripts/lint --format

build/peers: benchmarks/peer-requirements.txt
	@scripts/install-packages python
	rm -rf $@ $@-tools
	$(PYTHON) -m venv $@-tools
	$@-tools/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --target $@ -r $<

# Real English for the string search's benchmarks, without the lines that part the fortunes.
build/english.txt:
	@scripts/install-packages bench
	mkdir -p build
	cd /usr/share/games/fortunes && grep -hvx % $$(dpkg -L fortunes fortunes-min | \
	  sed -n 's|.*/\(.*\)\.u8$$|\1|p' | grep -vx ascii-art | LC_ALL=C sort) >"$(CURDIR)/$@.part"
	mv $@.part $@

kernel-benchmarks: test-build build/english.txt
	cmake --build --preset tests --parallel $(JOBS) --target primitives_bench string_search_bench

gpu-test-build: test-build
	cmake --build --preset tests --parallel $(JOBS) --target primitives_gpu_tests string_search_bench

gpu-bundle: gpu-test-build kernel-benchmarks build/peers
	scripts/pack-gpu-bundle

gpu-check: gpu-test-build
	@scripts/install-packages test
	scripts/pack-gpu-bundle
	build/gpu-bundle/run tests sanitizer
	$(PYTEST) tests/gpu/test_transfer_on_gpu.py

bench: gpu-bundle
	OUT=build/bench build/gpu-bundle/run demo identical planted calibrate \
	  stock-planted harness repeats compile crashes readers files history planning bisection \
	  search difference memcpy sort-keys sort-pairs sort-segments; status=$$?; \
	  OUT=build/bench RACES=10 build/gpu-bundle/run stock-identical && exit $$status

# Writes this GPU's entries into the kernels' tuning headers.
tune: kernel-benchmarks
	status=0; for benchmark in benchmarks/*/tune_*.cu; do SEARCH_TEXT="$(CURDIR)/build/english.txt" \
	  build/prefix/bin/photofinish tune $$benchmark $(TUNE_FLAGS) || status=$$?; done; exit $$status

transfer: transfer-libraries build

transfer-libraries:
	@scripts/install-packages transfer
	@scripts/install-transfer-libraries

# Debian's MPI and UCX have no CUDA, so this needs micromamba, for conda-forge's.
transfer-bundle: test-build
	test -d build/cuda-mpi || micromamba create -qy -p "$(CURDIR)/build/cuda-mpi" -c conda-forge \
	  openmpi=5.0.11 ucx=1.22
	cmake --build --preset tests --target transfer_without_arrow transfer_stages
	scripts/pack-transfer-bundle build/cuda-mpi

transfer-bench: transfer-bundle
	OUT=build/bench build/transfer-bundle/run

wheel:
	@scripts/install-packages build python
	rm -rf build/dist
	$(PYTHON) -m pip wheel --no-deps --wheel-dir build/dist --config-settings=build-dir=build/wheel .

# PYTHON needs PyTorch, CuPy, Triton, Numba, pandas, pyarrow and pytest.
python-bench: wheel build/peers
	scripts/with-wheel $(PYTHON) build/dist -m pytest tests/wheel
	scripts/with-wheel $(PYTHON) build/dist -m benchmarks.python_goals --peers build/peers

clean:
	rm -rf build
