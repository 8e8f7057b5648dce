PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.ready

.PHONY: brief test lint bench hosts docs faults fuzz transcripts wine

brief: $(READY)  ## Print the brief of this repository's own workspace
	@$(BIN)/muse resume build

test: $(READY)  ## Run the tests
	$(BIN)/pytest -q -n auto

lint: $(READY)  ## Style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

RELEASE ?= b543497

# In an installation of its own: an editable one slows the bare Python that it is compared with.
bench: $(READY)  ## Speed and brief size, beside the last release; ARGS=--peers adds qmd and basic-memory
	@$(PYTHON) -m venv .venv/bench
	@.venv/bench/bin/pip install --quiet . rs-bpe >&2
	@$(PYTHON) -m venv .venv/release
	@.venv/release/bin/pip install --quiet --force-reinstall "git+file://$(CURDIR)@$(RELEASE)" >&2
	@.venv/bench/bin/python -m benchmarks.speed --release .venv/release/bin/muse $(ARGS)
	@.venv/bench/bin/python -m benchmarks.growth

$(READY): pyproject.toml
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --editable '.[dev]' >&2
	@touch $@

HOST_PACKAGES ?= .venv/hosts
NPM_INSTALL := npm install --ignore-scripts --no-audit --no-fund --prefix
CLIENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 \
	opencode-ai@1.19.5 @github/copilot@1.0.102

hosts: $(READY)  ## Drive the real agents against a mock model (Linux, Node 20); ARGS go to pytest
	$(NPM_INSTALL) $(HOST_PACKAGES) $(CLIENTS)
	$(NPM_INSTALL) $(HOST_PACKAGES)/opencode2 @opencode/cli@2.2.5
	HOST_PACKAGES=$(HOST_PACKAGES) unshare --map-root-user --net $(BIN)/pytest -v $(ARGS) tests/real_hosts/proof.py

docs: $(READY)  ## Regenerate the command reference
	$(BIN)/python -m scripts.write_commands

faults: $(READY)  ## Every fault at every write step of every writing command, and types for Windows
	ALL_FAULTS=1 $(BIN)/pytest -q -n auto tests/safety
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32

fuzz: $(READY)  ## Random Markdown against the parsers and edits, and many lives of two clones
	$(BIN)/python -m tests.memory.fuzz $(ARGS)
	CLONE_SEEDS=40 $(BIN)/pytest -q -n auto tests/merge/test_two_clones.py

transcripts: $(READY)  ## Rewrite the golden transcripts; then read their diff
	REWRITE_TRANSCRIPTS=1 $(BIN)/pytest -q tests/promises/test_transcripts.py

wine: $(READY)  ## Run tests on Windows' Python under Wine; ARGS names them
	scripts/wine.sh $(ARGS)
