PYTHON ?= python3
BIN = .venv/bin
DEMO = gold/aligncombo_gold/demo.tsv

.PHONY: demo test lint lowest

demo: .venv/installed
	$(BIN)/aligncombo align $(DEMO) --format text
	$(BIN)/aligncombo table $(DEMO) --format solr --min-count 1 --min-groups 1 -o -

test: .venv/developing
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A quick test of the lower bounds in pyproject.toml, on the oldest Python that they allow.
LOWEST ?= .venv/lowest
lowest: .venv/developing
	$(BIN)/uv venv --quiet --clear --python 3.11 $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable . "pytest>=8"
	$(LOWEST)/bin/pytest tests/test_installing.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/developing: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --constraint constraints.txt --requirement requirements-dev.txt
# Only its METEOR jar is used.
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps pycocoevalcap
	@touch $@
