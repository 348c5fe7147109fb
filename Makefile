# The menu. What is stale is decided by content, in pipeline/runner, so every target here is phony.
#
#   make [TARGET] [DATA=reviews.csv] [RUN=name] [SET="model.k=20 model.seed=2"] [WORKERS=2]

# Assigned here so that a variable of the same name in the environment is not taken for one of these.
DATA =
RUN =
SET =
WORKERS =
NAME =
ARGS =
PYTHON =

# A variable's text as one word for the shell, with a leading ~/ as the home folder.
quoted = '$(subst ','\'',$(subst ^^,,$(subst ^^~/,$(HOME)/,^^$(value $(1)))))'
given = $(if $(value $(1)),$(2) $(call quoted,$(1)))
TOOL = .venv/bin/python -m pipeline
WHICH = $(call given,RUN,--run)
CALL = $(call given,DATA,) $(WHICH) $(call given,SET,--set) $(call given,WORKERS,--workers)
OTHER_STAGES = ingest subset tokenize lemmatize filter vectorize describe tone mentions tally measure analyse \
	categories findings name roster themes answers samples coded checks passages coverage suggest project \
	reported ties serialize export diagnostics figures report theory

.PHONY: run help data sweep train vis tables labels thesis engines robustness code unpin freeze clean test \
	test-slow lint bench lock venv venv-dev $(OTHER_STAGES)
.NOTPARALLEL:

run: ## Everything: from the file in data/raw (none there: the demo) to the report and the chapter
data: ## Download the Amazon Fine Food Reviews into data/raw
sweep: ## As far as the choice of K
train: ## As far as the models
vis: ## As far as pyLDAvis
tables: ## As far as the tables
labels: ## Write the sheets in which you name the topics
thesis: ## As far as the chapter; stops if one of your names has lost its topic
engines: ## Compare the engines on your reviews

run sweep train vis tables labels thesis engines $(OTHER_STAGES): venv
	@$(TOOL) $@ $(CALL)

data: venv
	@$(TOOL) data

robustness: venv ## Say which topics and effects survive other choices
	@$(TOOL) robustness $(call given,RUN,) $(call given,DATA,--data) $(call given,WORKERS,--workers)

code: venv ## Write blind sheets of sentences for people to code
	@$(TOOL) code $(call given,RUN,)

unpin: venv ## Let go of the pinned models
	@$(TOOL) unpin $(WHICH)

freeze: venv ## Keep the run as frozen/NAME: make freeze NAME=submitted
	@$(TOOL) freeze $(or $(call given,NAME,),$(error Give it a name: make freeze NAME=submitted)) $(WHICH)

clean: venv ## Delete what the pipeline wrote, in RUN or in every run
	@$(TOOL) clean $(WHICH)

# A file's tests stay in one process, since they share finished runs.
test: venv ## The quick tests
	.venv/bin/python -m pytest -m "not slow" --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

test-slow: venv-dev ## Browser, LaTeX, Word, kill, cluster, install, rerun and simulation tests
	.venv/bin/python -m pytest -m slow $(ARGS)

lint: venv-dev ## ruff, mypy and the import rules
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/python -m mypy
	.venv/bin/lint-imports
	diff pipeline/default.toml config/default.toml

bench: venv ## Time the sampler beside its peers, on DATA or on generated reviews
	.venv/bin/python -m pip install --quiet --no-build-isolation --editable ".[bench]"
	.venv/bin/python -m benchmarks.training $(call given,DATA,) $(ARGS)

LOCK = uv pip compile --quiet --universal --generate-hashes --python-version 3.13 --no-header --no-annotate $(ARGS)
LOCK_REST = $(LOCK) pyproject.toml --no-emit-package gensim --extra test -c requirements-gensim.lock
lock: ## Rewrite the lock files from pyproject.toml, with ARGS=--upgrade to the latest releases; needs uv
	echo gensim | $(LOCK) - --no-deps -o requirements-gensim.lock
	$(LOCK_REST) -o requirements.lock
	$(LOCK_REST) --extra dev -c requirements.lock -o requirements-dev.lock

help: ## This list
	@sed -n 's/^#   //p' Makefile
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s%s\n", $$1, $$2 }' Makefile
	@echo "Also one target for each other stage: $(OTHER_STAGES)"

# Not 3.15, for which gensim and numexpr have no wheels. 3.13 is the last that needs no compiler.
IS_SUPPORTED = -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 13), (3, 14)))' 2>/dev/null
PYTHONS = $(or $(call given,PYTHON,),python3.14 python3.13 python3 python)

# .venv keeps a copy of each lock file that it was built from.
PIP = .venv/bin/python -m pip install --quiet --no-deps
wheels = $(PIP) --require-hashes --only-binary :all: -r $(1) && $(PIP) --no-build-isolation --editable .
install = cmp -s $(1) .venv/$(1) || { echo "Installing what is in $(1), once." && $(2) && cp $(1) .venv/; } || { \
	echo "The libraries were not installed. Check the connection and the lines above, then run make again." >&2; \
	exit 1; }

# A .venv is made anew if its first installation never finished, or if its Python is gone or unsupported.
venv:
	@if [ -e .venv/unfinished ] || [ ! -e .venv/bin/pip ] || ! .venv/bin/python $(IS_SUPPORTED); then \
		for python in $(PYTHONS) ""; do "$$python" $(IS_SUPPORTED) && break; done; \
		[ -n "$$python" ] || { echo "This needs Python 3.14 or 3.13, and found neither; 3.15 is too new for its" \
			"libraries. Install one from python.org, or name it: make PYTHON=/path/to/python3.14" >&2; exit 1; }; \
		rm -rf .venv && "$$python" -m venv .venv && touch .venv/unfinished; \
	fi
	@$(call install,requirements.lock,$(call wheels,requirements.lock))
	@$(call install,requirements-gensim.lock,.venv/bin/python install/gensim_for_this_python.py)
	@rm -f .venv/unfinished

venv-dev: venv
	@$(call install,requirements-dev.lock,$(call wheels,requirements-dev.lock))
