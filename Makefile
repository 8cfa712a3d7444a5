PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile \
	--constraint constraints.txt

.PHONY: tournament gui test test-all test-slow test-postgres lint benchmarks weights

tournament: .venv/arena.installed
	$(BIN)/arena tournament $(ARGS)

gui: .venv/arena.installed
	$(BIN)/arena gui $(ARGS)

PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4
# A file's slow tests often share a server, which is then started once.
BY_FILE := --dist loadfile --no-loadscope-reorder

test: .venv/dev.installed
	$(PYTEST) --dist worksteal -m 'not slow' $(ARGS)

test-all: test test-slow test-postgres

test-slow: .venv/dev.installed
	$(PYTEST) $(BY_FILE) -m slow $(ARGS)

# The tests start a PostgreSQL of their own, on loopback.
test-postgres: .venv/dev.installed
	$(PYTEST) $(BY_FILE) --postgres tests/storage tests/release/test_season.py \
		$(addprefix tests/arena/,hands/search server tournaments/test_metered.py) $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

BENCHMARKS := speed seats footprint batches waiting scale growth storing server course strength \
	coverage answers sure luck variants qlambda sixnet blackjack leduc solver deepstack instant \
	lbr tuning review environments bare grading similar_code

benchmarks: .venv/benchmarks.installed
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

# To train shipped weights afresh, delete their file and run `make weights`.
PRESETS := default classic
TRAIN = $(BIN)/arena train --seed 1 --no-keep-hands --test-hands 0 --out $@

weights: $(PRESETS:%=bots/sixnet/%.npz) $(PRESETS:%=bots/deepstack/%-leduc.npz) \
	bots/deepstack/default-holdem.npz bots/deepstack/instant-holdem.npz \
	$(foreach game,holdem limit,$(PRESETS:%=bots/qlambda/%-$(game).npz)) \
	$(foreach dealer,chasing casino,$(PRESETS:%=bots/sarsa/%-$(dealer).npz))

bots/qlambda/default-%.npz: | .venv/arena.installed
	$(TRAIN) qlambda,mix_tables=true --game $* --hands 200000

bots/qlambda/classic-%.npz: | .venv/arena.installed
	$(TRAIN) qlambda,preset=classic --game $*

bots/sixnet/default.npz: | .venv/arena.installed
	$(TRAIN) sixnet

bots/sixnet/classic.npz: | .venv/arena.installed
	$(TRAIN) sixnet,preset=classic

bots/deepstack/default-holdem.npz: | .venv/arena.installed
	$(TRAIN) deepstack --game holdem --every 320

bots/deepstack/instant-holdem.npz: | .venv/arena.installed bots/deepstack/default-holdem.npz
	$(TRAIN) deepstack,strength=instant --every 100

bots/deepstack/default-leduc.npz: | .venv/arena.installed
	$(TRAIN) deepstack --game leduc

bots/deepstack/classic-leduc.npz: | .venv/arena.installed
	$(TRAIN) deepstack,preset=classic --game leduc

bots/sarsa/%-chasing.npz: | .venv/arena.installed
	$(TRAIN) sarsa,preset=$* --dealer chasing

bots/sarsa/%-casino.npz: | .venv/arena.installed
	$(TRAIN) sarsa,preset=$* --dealer casino

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

# The name is that of an extra in setup.cfg, or `arena` for none.
# PyPokerGUI comes without its requirements, whose pinned versions no longer install.
# A sandboxed bot can save no bytecode, so it is compiled ahead: on every core, which pip cannot do,
# but like pip passing over any file of a library that does not compile.
.venv/%.installed: setup.cfg pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.$(if $(filter-out arena,$*),[$*])'
	$(INSTALL) --no-deps pypokergui
	$(BIN)/python -m compileall -qq -j 0 -x '/site-packages/.*/tests/' .venv/lib || true
	$(BIN)/python -m compileall -q arena bots solvers storage
	touch .venv/arena.installed $@
