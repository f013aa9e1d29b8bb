PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/blindreview serve --demo $(ARGS)

# Reordering would start the files with the fewest tests last, and those are the slowest.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing the pinned dependencies into .venv. This happens once."
	$(INSTALL) --requirement requirements.lock --editable .
	$(BIN)/python -m compileall -q config reviewapp
	touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	$(INSTALL) --requirement requirements-dev.lock
	touch $@
