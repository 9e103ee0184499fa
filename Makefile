# Each target sets up what it needs, in .venv and .tools.
PYTHON ?= $(shell for name in python3 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.tools/rgbds/bin:$(PATH)

CORE_SOURCES := setup.py gbcore/hardware.py $(wildcard $(addprefix gbcore/core/,*.pyx *.pyi *.h */*.pyx */*.h */*.txt */*/*.pyx))
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.DELETE_ON_ERROR:
.PHONY: play test lowest lint docs roms conformance corpus bench fuzz faults deep-faults rgbds node vsix clean

play: .venv/core
	$(BIN)/isaac

test: lint rgbds node
	$(BIN)/python -m pytest -q -n auto --dist loadgroup $(ARGS)
	$(BIN)/python -m tests.conformance --if-present

# The tests that lean on a library, with the oldest release of each that pyproject.toml allows.
LOWEST := .tools/lowest
lowest: .venv/dev rgbds
	$(PIP) uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[pytest,video,gymnasium,ray]"
	$(BIN)/uv pip install --quiet --python $(LOWEST) pluggy==1.0.0 hypothesis pytest-xdist pytest-timeout
	$(LOWEST)/bin/python -m pytest -q $(addprefix tests/,cli debug env explore files output parallel session testing ui) $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint $(filter %.pyx,$(CORE_SOURCES))
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: .venv/dev
	$(PIP) sphinx myst-parser furo
	$(BIN)/sphinx-build --quiet --conf-dir docs . build/site
	@echo "Open build/site/docs/index.html"

roms: .venv/dev
	$(BIN)/python -m tests.conformance.download $(ARGS)

conformance: .venv/dev
	$(BIN)/python -m tests.conformance $(ARGS)

corpus: .venv/dev
	$(BIN)/python -m tests.conformance.corpus

bench: .venv/dev rgbds
	$(BIN)/python -m tests.benchmarks $(ARGS)

fuzz: .venv/dev rgbds
	$(BIN)/python -m tests.fuzz $(ARGS)

deep-faults: .venv/dev
	$(BIN)/python -m tests.benchmarks.deep_faults $(ARGS)

faults: .venv/dev rgbds
	$(BIN)/python -m tests.isaac.faults

# Any RGBDS 1.x will do, and without one the tests that assemble are left out.
# With GBCORE_REQUIRE_RGBDS set, as in CI, it must be the version that built the committed ROM.
RGBDS_VERSION := $(if $(GBCORE_REQUIRE_RGBDS),$(shell cat isaac/rgbds-version.txt),1\..*)
rgbds:
	@rgbasm --version 2>/dev/null | grep -qx 'rgbasm v$(RGBDS_VERSION)' || tools/install-rgbds .tools/rgbds || \
		[ -z "$$GBCORE_REQUIRE_RGBDS" ]

# Microsoft's client for the editor's tests. Without Node.js, that test is left out.
node:
	@[ -d tests/editor/node/node_modules ] || ! command -v npm >/dev/null || \
		npm ci --silent --no-audit --no-fund --ignore-scripts --prefix tests/editor/node || true

vsix:
	mkdir -p dist
	cd editors/vscode && npx --yes --ignore-scripts @vscode/vsce@3.6.0 package --no-dependencies --skip-license \
		--allow-missing-repository --out ../../dist/gbcore.vsix

clean:
	rm -rf .venv .tools build dist gbcore/core/*.so *.egg-info tests/editor/node/node_modules

$(BIN)/python:
	$(or $(PYTHON),$(error gbcore needs Python 3.11 or later; name it with make PYTHON=PATH)) -m venv .venv

.venv/core: pyproject.toml $(CORE_SOURCES) | $(BIN)/python
	@echo "Installing the dependencies and compiling the core; this takes a minute or two."
	$(PIP) --editable .
	@touch $@

.venv/dev: pyproject.toml $(CORE_SOURCES) | $(BIN)/python
	@echo "Installing the development tools and compiling the core; this takes a few minutes."
	$(PIP) --editable ".[dev]"
	@touch $@ .venv/core
