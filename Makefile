PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# A settings file says for itself where the site is.
WEB = $(if $(PBEM_CONFIG)$(findstring --config,$(ARGS)),,--web 127.0.0.1:8080)

# The tests start the server some hundred times. It should be compiled only once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test lint bench messages

run: $(VENV)/has-engine
	$(BIN)/pbem serve $(WEB) $(ARGS)

demo: $(VENV)/has-base
	$(BIN)/pbem demo $(GAME)

# Three workers keep two cores busy, as many tests wait for a server.
test: $(VENV)/has-engine $(VENV)/has-test $(VENV)/has-bench
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/has-engine $(VENV)/has-bench $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

messages: $(VENV)/has-base
	$(BIN)/python -m pbem.languages.extraction $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "pbem needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

# Numba comes late to each new Python, and the server runs without it.
$(VENV)/has-engine: $(VENV)/has-base
	$(BIN)/pip install --quiet --editable '.[engine]' && touch $@ || \
		echo "The computer player could not be installed. Going on without it."

$(VENV)/has-%: $(VENV)/has-base
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

.NOTPARALLEL:
