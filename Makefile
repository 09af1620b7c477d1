PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-postgres lint bench

run: .venv/run
	$(BIN)/hader serve $(ARGS)

test: .venv/test
	$(BIN)/pytest -n auto --dist worksteal -m 'not retold' $(ARGS)

test-postgres: .venv/test
	$(BIN)/pytest -n auto --dist worksteal -m retold $(ARGS)

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks.turns $(ARGS)

.venv/run: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Hader needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@touch $@

.venv/test: .venv/run
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

.venv-bench/ready: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet 'pip>=25.1'
	.venv-bench/bin/pip install --quiet --requirement requirements.txt --group bench
	@touch $@
