PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: brief test lint

brief: $(READY)  ## Print the brief of this repository's own workspace
	@$(BIN)/muse resume build

test: $(READY)  ## Run the tests
	$(BIN)/pytest -q -n auto

lint: $(READY)  ## Style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --editable '.[dev]' >&2
	@touch $@
