PYTHON ?= python3
BIN := .venv/bin
# Editing the dependencies installs them again; nothing else does.
INPUTS := pyproject.toml constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal
# What runs beside an agent, without the server's modules and their slow plugins.
MYPY_CLIENT := $(BIN)/mypy --config-file= --follow-imports=skip --ignore-missing-imports \
	soulkeep/client transfer/platforms soulkeep/data_dir.py $(addprefix soulkeep/cli/,__init__.py bridge.py status.py connections.py)
# The tests start hundreds of processes, which would each compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all lint format docs

run: .venv/run-installed
	@exec $(BIN)/soulkeep serve $(ARGS)

test: .venv/test-installed
	$(PYTEST) -m "not slow" --hypothesis-profile=quick $(ARGS)

test-all: .venv/test-installed
	$(PYTEST) $(ARGS)

format: .venv/lint-installed
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

docs: .venv/run-installed
	$(BIN)/python -m scripts.generate_docs

lint: .venv/lint-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(MYPY_CLIENT) --platform win32 --cache-dir .mypy_cache/win32
	$(MYPY_CLIENT) --platform darwin --cache-dir .mypy_cache/darwin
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
