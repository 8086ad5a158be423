# Each target works alone on a fresh machine with Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet

# A strict editable install is a tree of links, so it is made anew when the list of files changes.
FILES := $(shell find analysis app drawing loader queries -type f ! -name '*.pyc' | sort | cksum | cut -d' ' -f1)
EXTRAS_demo := demo,java
EXTRAS_test := test,java
EXTRAS_all := bench,dask,demo,java,test

.PHONY: demo test lint bench install

demo: .venv/demo-$(FILES)
	@$(BIN)/topiclattice demo
	@echo; echo "Run '. .venv/bin/activate' first, to have topiclattice on your PATH."

test: lint
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: .venv/test-$(FILES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --package topiclattice
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks

install: .venv/all-$(FILES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%-$(FILES): pyproject.toml | $(BIN)/python
	@echo "Installing into .venv, which takes a minute or two the first time."
	@$(PIP) --editable '.[$(EXTRAS_$*)]' --config-settings editable_mode=strict
	@# One file of Turftopic is the reference for merges; its dependencies are gigabytes.
	@test $* = demo || $(PIP) --no-deps turftopic==0.28.0
	@rm -f .venv/$*-*; touch $@
