PYTHON ?= python3
# Others to choose: inputs, sizes, slow_agent, cases, functions, sensitive, masking, guard_route, rate_limits, scale, cost and console.
BENCH ?= replay one_step guard stream
WORKERS ?= 4
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c deploy/constraints.txt
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder
# With it, each of the hundreds of processes that tests start would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-long pytest lint fetch servers contracts docs migration test-faults test-million test-models test-frameworks test-image bench

demo: .venv/installed
	$(BIN)/runjury demo

# Side by side, since installing, fetching and mypy each use only one core.
test:
	@$(MAKE) --no-print-directory --jobs 3 lint pytest

pytest: .venv/collected fetch
	$(PYTEST) -m "not long" $(ARGS)

test-long: .venv/collected fetch
	$(PYTEST) -m long $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --package deploy.local --module deploy.migration
	$(BIN)/lint-imports

fetch: | $(BIN)/pip
	$(BIN)/python -m deploy.local --fetch

servers: .venv/installed
	@$(BIN)/python -m deploy.local $(ARGS)

contracts: .venv/installed
	$(BIN)/python -m runjury_embedded.schemas

# The reference is written from the generated schemas.
docs: .venv/installed-dev contracts
	$(BIN)/python -m tests.docs.generate

migration: .venv/installed-dev
	$(BIN)/python -m deploy.migration "$(SERVICE)" "$(NAME)"

test-faults: .venv/installed-dev fetch
	$(BIN)/pytest tests/faults --full-form --capture=no $(ARGS)

test-million: .venv/installed-dev fetch
	$(BIN)/pytest tests/faults/drill/test_cluster.py --full-form --million 60 --capture=no $(ARGS)

test-models: .venv/installed-dev
	$(BIN)/pytest -m real_model --capture=no tests/real_model $(ARGS)

test-frameworks: .venv/installed-dev
	RUNJURY_TEST_RECORD=$(RECORD) $(BIN)/pytest -m real_framework tests/frameworks $(ARGS)

# BASE names the image to build on, or is `mmdebstrap` for one made from Debian's packages, which needs no registry.
test-image: .venv/installed-dev fetch
	RUNJURY_TEST_BASE=$(BASE) $(BIN)/pytest -m real_image --capture=no tests/deploy $(ARGS)

bench: .venv/installed-dev
	@# As an installation would be. Some packages hold files that are not meant to compile.
	@$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib contracts libs services || true
	$(BIN)/python -m tests.benchmarks $(BENCH) $(ARGS)

# pip is the last thing that venv writes, so an environment left half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Runjury needs Python 3.11 or newer; $(PYTHON) is $$($(PYTHON) --version 2>/dev/null || echo missing)."; \
		echo "Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

# uv takes seconds where pip takes minutes. It does not read pip's settings, so it is told of an index or certificate.
.venv/installed-dev: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) uv
	@settings=$$($(BIN)/python -m pip config list); \
	index=$$(echo "$$settings" | sed -n "s/^[^=]*\.index-url='\(.*\)'$$/\1/p" | head -n 1); \
	cert=$$(echo "$$settings" | sed -n "s/^[^=]*\.cert='\(.*\)'$$/\1/p" | head -n 1); \
	env $${index:+"UV_DEFAULT_INDEX=$$index"} $${cert:+"SSL_CERT_FILE=$$cert"} \
		$(BIN)/uv pip install --quiet --python $(BIN)/python -c deploy/constraints.txt -e '.[dev]'
	@touch $@ .venv/installed

# It compiles the tests and what they import, which every worker would otherwise do at once. The run reports any error.
.venv/collected: .venv/installed-dev
	@$(BIN)/pytest --collect-only >/dev/null || true
	@touch $@
