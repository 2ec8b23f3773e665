PYTHON ?= python3
# Others to choose: scale, cost and console.
BENCH ?= replay slow_agent cases guard stream rate_limits
WORKERS ?= 3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c deploy/constraints.txt
# As an installation would be. With PYTHONDONTWRITEBYTECODE set, every process would otherwise compile the source anew.
COMPILE := $(BIN)/python -m compileall -q contracts libs services
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder

.PHONY: demo test test-long lint servers contracts test-faults test-models bench

demo: .venv/installed
	$(BIN)/runjury demo

test: lint
	$(COMPILE)
	$(BIN)/python -m deploy.local --fetch
	$(PYTEST) -m "not long" $(ARGS)

test-long: .venv/installed-dev
	$(COMPILE)
	$(BIN)/python -m deploy.local --fetch
	$(PYTEST) -m long $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --package deploy.local
	$(BIN)/lint-imports

servers: .venv/installed
	@$(BIN)/python -m deploy.local $(ARGS)

contracts: .venv/installed
	$(BIN)/python -m runjury_contracts.generate
	$(BIN)/python -m runjury_kit.web.catalogue

test-faults: .venv/installed-dev
	$(COMPILE)
	$(BIN)/python -m deploy.local --fetch
	$(BIN)/pytest tests/faults --full-form --capture=no $(ARGS)

test-models: .venv/installed-dev
	$(BIN)/pytest -m real_model --capture=no tests/real_model $(ARGS)

bench: .venv/installed-dev
	$(COMPILE)
	for name in $(BENCH); do $(BIN)/python -m tests.benchmarks.$$name $(ARGS) || exit; done

# pip is the last thing that venv writes, so an environment left half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Runjury needs Python 3.11 or newer; $(PYTHON) is $$($(PYTHON) --version 2>/dev/null || echo missing)."; \
		echo "Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) --no-compile -e '.[dev]'
	@# pip would compile on one core. Some packages hold files that are not meant to compile.
	@$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	@touch $@ .venv/installed
