PYTHON ?= python3
BIN := .venv/bin

.PHONY: start test test-slow lint

start: .venv/installed
	$(BIN)/partition-lab start $(ARGS)

test: .venv/installed-for-tests
	$(BIN)/pytest -n auto --dist loadfile -m "not slow" $(ARGS)

test-slow: .venv/installed-for-tests
	$(BIN)/pytest -n auto --dist loadfile -m slow $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[test]"
	command -v chromium || $(BIN)/playwright install chromium || echo "No browser: its tests are skipped."
	touch $@ .venv/installed
