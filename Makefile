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

LOCK = uv pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header --no-annotate
lock: ## Rewrite the lock files from pyproject.toml; needs uv
	$(LOCK) pyproject.toml --extra test -o requirements.lock
	$(LOCK) pyproject.toml --extra test --extra dev -c requirements.lock -o requirements-dev.lock

help: ## This list
	@sed -n 's/^#   //p' Makefile
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s%s\n", $$1, $$2 }' Makefile
	@echo "Also one target for each other stage: $(OTHER_STAGES)"

# gensim has no wheel for Python 3.14, and its source does not compile there.
IS_SUPPORTED = -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null
PYTHONS = $(or $(call given,PYTHON,),python3.12 python3.11 python3.13 python3 python)

# .venv keeps a copy of each lock file that it was built from. Only wheels are installed: no compiler is needed.
install = cmp -s $(1) .venv/$(1) || { echo "Installing the libraries in $(1), once." && \
	.venv/bin/python -m pip install --quiet --require-hashes --no-deps --only-binary :all: -r $(1) && \
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable . && \
	cp $(1) .venv/ && rm -f .venv/unfinished; } || { \
	echo "The libraries were not installed. Check the connection, then run make again." >&2; exit 1; }

# A .venv is made anew if its first installation never finished, or if its Python is gone or unsupported.
venv:
	@if [ -e .venv/unfinished ] || [ ! -e .venv/bin/pip ] || ! .venv/bin/python $(IS_SUPPORTED); then \
		for python in $(PYTHONS) ""; do "$$python" $(IS_SUPPORTED) && break; done; \
		[ -n "$$python" ] || { echo "This needs Python 3.11, 3.12 or 3.13, and found none; 3.14 is too new for" \
			"gensim. Install 3.13 from python.org, or name one: make PYTHON=/path/to/python3.13" >&2; exit 1; }; \
		rm -rf .venv && "$$python" -m venv .venv && touch .venv/unfinished; \
	fi
	@$(call install,requirements.lock)

venv-dev: venv
	@$(call install,requirements-dev.lock)
