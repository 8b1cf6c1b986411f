PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test lint

run: install
	$(BIN)/tallycam serve

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

# mypy names a package after its folder, so it is shown the checkout through a link called tallycam.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typing && ln -sfn "$(CURDIR)" .venv/typing/tallycam
	MYPYPATH=.venv/typing $(BIN)/mypy $(foreach layer,pipeline models device web cli,-p tallycam.$(layer))

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	$(BIN)/pip install -q -c constraints.txt --no-deps picamera2  # Only its signatures are read; the rest needs a Pi.
	touch $@
