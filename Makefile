# For make 3.81 and later. Settings reach the scripts through the environment, never through a
# recipe's text: `make verify CORPUS_DIR=src` and `CORPUS_DIR=src make verify` both work.

# Without this, make would expand the $1 in `make verify METRIC_CMD='... $1'`.
typed := $(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name)))
$(foreach name,$(typed),$(eval override $(name) := $$(value $(name)))$(eval export $(name)))

.PHONY: help verify selftest test lint bench install uninstall dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

verify: ## validate METRIC_CMD on CORPUS_DIR, or else the bundled metric on the demo corpus
	@bash scripts/verify.sh

selftest: ## assert that the good example metrics pass and the flawed ones fail
	@bash scripts/selftest.sh

test: tests/run.py ## run the tests, but for the slow ones in tests/long/
	@python3 -B tests/run.py

lint: tests/run.py ## ruff, mypy and ShellCheck (which must be on PATH), and the bash 3.2 and macOS lint
	@bash .ci/lint.sh

bench: tests/run.py ## measure the harness's own speed, and the runs that an audit and a change cost
	@python3 -B tests/bench/speed.py
	@python3 -B tests/bench/runs.py
	@python3 -B tests/bench/scaling.py

install: ## copy the skill into SKILLS_DIR (default ~/.claude/skills)
	@bash scripts/bundle.sh install

uninstall: ## remove what install put there
	@bash scripts/bundle.sh uninstall

dist: ## build a reproducible .tar.gz and .zip in dist/
	@bash scripts/bundle.sh dist

tests/run.py:
	@echo "The tests and linters come with a git clone, not with an installed copy or an archive." >&2; exit 2
