PYTHON ?= python3
BIN := .venv/bin
DEMO := --db sqlite:///demo.db

.PHONY: demo test lint benchmark lock

demo: .venv/product
	$(BIN)/namesakes run sample/pages.jsonl $(DEMO)
	@for name in "Marian Holloway" "Tomás Okafor" "Daniel Varga"; do echo; $(BIN)/namesakes people "$$name" $(DEMO) || exit; done
	@echo
	@echo "These pages are fictional. To browse them: $(BIN)/namesakes serve $(DEMO)"

test: .venv/tools
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/tools
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

benchmark: .venv/tools
	$(BIN)/python -m benchmarks

lock: $(BIN)/uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -o requirements-dev.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -c requirements-dev.txt -o requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

# uv trusts the system's certificates, as pip does, only when told to.
export UV_SYSTEM_CERTS ?= true
INSTALL := $(BIN)/uv pip install -q -p .venv -e . -r

.venv/product: requirements.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) requirements.txt
	touch $@

.venv/tools: requirements-dev.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) requirements-dev.txt
	touch $@
