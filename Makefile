PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PACKAGES := netkeel cmdb collectors lab vault platforms compliance_rules fabric_model netmodel

.PHONY: install demo test snapshots test-slow test-model screenshots bench fuzz lint lock clean

install: .venv/installed

demo: install
	@$(BIN)/netkeel demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --dist loadfile

# Records new commands, options, JSON keys and routes. It never removes a line.
snapshots: .venv/installed-dev
	RECORD_SNAPSHOTS=1 $(BIN)/pytest tests/surface/test_surface.py -k keep

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow

# Needs llama.cpp. MODEL is a .gguf file, or a name on the Hugging Face hub.
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
LLAMA_SERVER ?= llama-server
test-model: .venv/installed
	@test -f "$(MODEL)" || $(PIP) 'gguf>=0.19,<1' 'huggingface-hub>=2,<3'
	$(BIN)/python -m benchmarks.ask "$(MODEL)" --server "$(LLAMA_SERVER)"

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.backup
	$(BIN)/python -m benchmarks.store size
	$(BIN)/python -m benchmarks.store reads
	$(BIN)/python -m benchmarks.start_up
	$(BIN)/python -m benchmarks.parse_and_diff
	$(BIN)/python -m benchmarks.feeds
	$(BIN)/python -m benchmarks.proof
	$(BIN)/python -m benchmarks.checks
	$(BIN)/python -m benchmarks.console

FUZZ_SECONDS ?= 300
fuzz: .venv/installed
	@$(PIP) --constraint requirements.lock --editable '.[fuzz]'
	$(BIN)/python -m fuzz --seconds $(FUZZ_SECONDS)

screenshots: .venv/installed-dev
	$(BIN)/python -m tests.netkeel.tui.screenshots docs/screenshots

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# Needs uv. Existing pins are kept; UPGRADE=--upgrade moves them.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(UPGRADE) pyproject.toml -o requirements.lock
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(UPGRADE) pyproject.toml --extra dev -c requirements.lock -o requirements-dev.lock

clean:
	rm -rf .venv dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' || { echo "netkeel needs Python 3.11 to 3.14. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing netkeel into .venv (about a minute)..."
	@$(PIP) -r requirements.lock
	@$(PIP) --no-deps --editable .
	@# Where Python may not cache bytecode by itself, every command would otherwise compile its modules anew.
	@$(BIN)/python -m compileall -q $(PACKAGES)
	@touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	@echo "Installing the test tools..."
	@$(PIP) -r requirements-dev.lock
	@touch $@
