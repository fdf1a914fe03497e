PYTHON ?= python3
BIN := .venv/bin
# Editing the dependencies installs them again; nothing else does.
INPUTS := pyproject.toml constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test lint

run: .venv/run-installed
	@exec $(BIN)/soulkeep serve $(ARGS)

test: .venv/test-installed
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 $(ARGS)

lint: .venv/lint-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Soulkeep needs Python 3.11 or newer. Name one with PYTHON=python3.11.")'
	$(PYTHON) -m venv .venv

.venv/run-installed: $(INPUTS) | $(BIN)/python
	@echo "Installing Soulkeep into .venv"
	@$(INSTALL) .
	@touch $@

.venv/%-installed: $(INPUTS) | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
