# Short commands over CMake. On Debian and Ubuntu each first installs the packages that it lacks.
#
#   make               build the libraries and the command in build/release
#   make demo          run one pipeline on every device and compare the bits
#   make test          run the tests, and list what was skipped
#   make bench         time plait beside its peers; ARGS go to bench/run
#   make lint          run clang-format, clang-tidy, ruff and mypy
#   make lint-aarch64  run clang-tidy on the NEON loops (Debian on x86-64)
#   make sanitize      run the quick tests under ASan and UBSan
#   make test-clang    run the quick CPU conformance tests, built by Clang
#   make test-aarch64  the same for NEON, under QEMU (Debian on x86-64)
#   make install       install under PREFIX
#   make clean         remove what these made, except for the benchmark

PREFIX ?= /usr/local
BUILD ?= build
WERROR ?= OFF
JOBS ?= $(shell nproc)

build_packages := cmake gcc libc6-dev libxxhash-dev ninja-build
opencl_packages := ocl-icd-libopencl1 pocl-opencl-icd
test_packages := $(opencl_packages) libcmocka-dev oclgrind python3-venv
aarch64_packages := gcc-aarch64-linux-gnu libc6-dev-arm64-cross

out := $(abspath $(BUILD))
venv := $(out)/venv
arm64_root := $(out)/arm64-root

need := @scripts/install-packages $(build_packages)
# Assertions tell the analyser what cannot happen. Its default budget of paths triples the time.
tidy_options := -fno-caret-diagnostics -UNDEBUG -Xclang -analyzer-config -Xclang max-nodes=75000
tidy := clang-tidy --quiet $(addprefix --extra-arg=,$(tidy_options))
# The first argument of each is a folder in $(BUILD).
configure = cmake -S . -B $(out)/$1 -G Ninja --log-level=NOTICE -DPLAIT_EXAMPLES=ON \
	-DPLAIT_WERROR=$(WERROR) -DPLAIT_TEST_CACHE=$(out)/kernels $2
compile = cmake --build $(out)/$1 --parallel $(JOBS)
ctest = ctest --test-dir $(out)/$1 --parallel $(JOBS) --output-on-failure --no-tests=error \
	--output-junit ctest.xml --test-output-size-passed 10000000
pytest = PLAIT_BUILD=$(out)/$1 PLAIT_BIN=$(out)/$1/bin/plait $(venv)/bin/pytest --quiet \
	--numprocesses $(JOBS) --junitxml $(out)/$1/pytest.xml
list_skips = @$(venv)/bin/python scripts/list_skips.py $(out)/$1/ctest.xml $(out)/$1/pytest.xml
# Also finds files that are not yet committed.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $1))

.PHONY: all demo test bench lint lint-format lint-python lint-tidy lint-aarch64 sanitize \
	test-clang test-aarch64 configure-tests configure-aarch64 install clean
# Two runs of apt would collide, and each step already uses every core.
.NOTPARALLEL:

all:
	$(need)
	$(call configure,release)
	$(call compile,release)

demo: all
	$(need) $(opencl_packages)
	@$(out)/release/bin/every_device

install: all
	cmake --install $(out)/release --prefix $(PREFIX)

bench:
	$(need) $(opencl_packages) g++ libboost-dev make ocl-icd-opencl-dev python3-venv
	bench/run $(ARGS)

clean:
	rm -rf $(addprefix $(out)/,release sanitize clang aarch64 arm64-root venv nvrtc kernels)

# ---- Tests ----

# Without NVRTC a user's run skips compiling the CUDA kernels. CI downloads it instead.
ifdef CI
ifeq ($(shell /sbin/ldconfig -p | grep libnvrtc.so)$(wildcard $(CUDA_HOME)/lib64/libnvrtc.so*),)
test: $(out)/nvrtc/lib64
test: export CUDA_HOME := $(out)/nvrtc
endif
endif

test: configure-tests $(venv)/test
	$(need) clang g++ pkg-config
	$(call compile,release)
	$(call ctest,release)
	$(call pytest,release)
	$(call list_skips,release)

sanitize test-clang test-aarch64: export PLAIT_TEST_QUICK := 1

# At -O3 the instrumented loops take several times as long to compile, and under ASan so do the
# GPU kernels.
sanitize_options := -DPLAIT_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-Og
sanitize: export ASAN_OPTIONS := allocator_may_return_null=1
sanitize: export LSAN_OPTIONS := suppressions=$(CURDIR)/scripts/leaks.supp:print_suppressions=0
sanitize: $(venv)/test
	$(need) $(test_packages)
	$(call configure,sanitize,-DPLAIT_TESTS=ON $(sanitize_options))
	$(call compile,sanitize)
	$(call ctest,sanitize) --exclude-regex 'cuda_compiles|oclgrind|^conformance.*opencl'
	$(call pytest,sanitize) tests/cli
	$(call list_skips,sanitize)

test-clang:
	$(need) clang libcmocka-dev libomp-dev
	$(call configure,clang,-DPLAIT_TESTS=ON -DCMAKE_C_COMPILER=clang)
	$(call compile,clang)
	OMP_WAIT_POLICY=passive $(out)/clang/bin/plait_tests --device serial --device cpu-3 \
		conformance

test-aarch64: configure-aarch64
	$(need) qemu-user
	$(call compile,aarch64)
	$(call ctest,aarch64) --tests-regex '^conformance\.[a-z]+$$|cpu_sort'

configure-tests:
	$(need) $(test_packages)
	$(call configure,release,-DPLAIT_TESTS=ON)

configure-aarch64: $(arm64_root)/usr/include/cmocka.h
	$(need) $(aarch64_packages)
	$(call configure,aarch64,-DPLAIT_TESTS=ON --toolchain cmake/aarch64.cmake \
		-DCMAKE_PREFIX_PATH=$(arm64_root)/usr)

# ---- Lint ----

lint: lint-format lint-python lint-tidy

lint-format:
	$(need) clang-format git
	@clang-format --dry-run --Werror $(call sources,'*.[ch]' '*.[ch]pp' '*.cu' '*.cuh' '*.cl')

lint-python: $(venv)/test $(venv)/lint
	$(venv)/bin/ruff check
	$(venv)/bin/ruff format --check
	$(venv)/bin/mypy

# A file is checked once for each time it is compiled, so loops.c is for every instruction set.
lint-tidy: configure-tests
	$(need) clang-tidy git libomp-dev
	@printf '%s\n' $(call sources,'*.c') | xargs -P $(JOBS) -n 1 \
		$(tidy) -p $(out)/release --extra-arg=-I$(CURDIR)/include

lint-aarch64: configure-aarch64
	$(need) clang-tidy libomp-dev
	$(tidy) -p $(out)/aarch64 src/cpu/loops/loops.c src/cpu/sort/loops/loops.c src/cpu/isa.c

# ---- Downloads ----

$(venv)/bin/pip:
	$(need) python3-venv
	python3 -m venv $(venv)

$(venv)/test $(venv)/lint: $(venv)/%: scripts/requirements-%.txt | $(venv)/bin/pip
	$(venv)/bin/pip install --quiet --requirement $<
	touch $@

$(out)/nvrtc/lib64: | $(venv)/bin/pip
	$(venv)/bin/pip install --quiet --target $(@D) 'nvidia-cuda-nvrtc==13.0.*'
	ln -s nvidia/cu13/lib $@

$(arm64_root)/usr/include/cmocka.h:
	scripts/unpack-arm64 $(arm64_root) libcmocka-dev libcmocka0
