# CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours to set. src/README.md lists the targets.
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
HOST_CC ?= $(CC)
NM ?= nm
PKG_CONFIG ?= pkg-config
VOCAB_DIR ?= $(wildcard vocab)
CLAUDE_VOCAB_DIR ?= $(dir $(wildcard vocab/pieces_v3.json))
FIXTURES ?= ../shared/fixtures-4.4
DATA ?= $(wildcard $(FIXTURES)/../data)

# A variant of the build is another B, with VARIANT flags. All variants share the token tables.
B ?= build
VARIANT ?=
TABLES ?= build/tables
VOCAB = $(TABLES)/vocab
CLAUDE_VOCAB = $(TABLES)/claude-vocab

VERSION := $(shell sed -n 's/^.define TOON_VERSION "\(.*\)"/\1/p' src/include/toon.h)
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wwrite-strings -Wundef -Wformat-security
SYSTEM := $(shell uname)

# Homebrew's folders are not the compiler's own, and libstemmer has no pkg-config file.
BREW := $(if $(filter Darwin,$(SYSTEM)),$(shell brew --prefix 2>/dev/null))
ask_packages = $(strip $(shell $(PKG_CONFIG) $(1) libcjson libutf8proc libpcre2-8 2>/dev/null))
HEADER_PATHS := $(call ask_packages,--cflags-only-I) $(BREW:%=-I%/include)
LIBRARY_PATHS := $(call ask_packages,--libs-only-L) $(BREW:%=-L%/lib)
LIBRARIES = $(LIBRARY_PATHS) -lcjson -lutf8proc -lstemmer -lpcre2-8 -lm

# The major number changes only if a program built against an earlier library would break.
ifeq ($(SYSTEM),Darwin)
SHARED = libtoon.dylib
SONAME = libtoon.1.dylib
SHARING = -dynamiclib -install_name @rpath/$(SONAME) '-Wl,-exported_symbol,_toon_[a-z]*'
LIBRARIES += -liconv
else
SHARED = libtoon.so
SONAME = libtoon.so.1
SHARING = -shared -Wl,-soname,$(SONAME),--version-script,src/include/libtoon.map
INLINING = -fno-semantic-interposition
endif

LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 \
	-Isrc -Isrc/include $(HEADER_PATHS:-I%=-isystem %) -DTOKEN_TABLES='"$(TABLES)"'
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(VARIANT) -MMD -MP
LINK = $(CC) $(CFLAGS) $(VARIANT) $(LDFLAGS)
AVX2 := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mavx2)

# A main file is named after its command, and so has a hyphen.
MAINS := $(wildcard src/cli/*-*.c)
COUNTING := toon-count toon-pack toon-fit toon-run toon-mcp toon-claude-shell knowledge-search
CLI_SOURCES := $(filter-out $(MAINS),$(wildcard src/cli/*.c src/facts/*.c src/agent/*.c))
LIBRARY_SOURCES := $(filter-out src/cli/% src/facts/% src/agent/% src/tokens/generate/%,$(wildcard src/*/*.c src/*/*/*.c))
COMMANDS := $(MAINS:src/cli/%.c=%)
UNITS := $(patsubst tests/unit/%.c,%,$(wildcard tests/unit/*.c))
ifeq ($(wildcard $(VOCAB)/verified),)
COMMANDS := $(filter-out $(COUNTING),$(COMMANDS))
UNITS := $(filter-out tokens pack unpack fit prompt,$(UNITS))
endif
CONVERTING_SOURCES := $(filter src/base/% src/json/% src/toon/% src/tree/%,$(LIBRARY_SOURCES))
CONVERTING_UNITS := api round_trip scans spec
C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*/*.[ch] tests/*/*.[ch] tests/*/*.cpp))
SHELL_FILES := .ci/run $(wildcard scripts/*.sh scripts/*/*.sh scripts/*/*.bash tests/*.sh \
	tests/*.bats tests/*.bash tests/*/*.sh tests/*/*.bats tests/*/*.bash)

object = $(patsubst %.c,$(B)/obj/%.o,$(1))
PUBLIC_OBJECTS = $(LIBRARY_SOURCES:%.c=$(B)/public/%.o)
# The names that the archive $< defines, less the underscore that some systems put before them.
DEFINED_NAMES = $(NM) -gP $< | awk 'NF > 2 && $$2 != "U" { sub(/^_/, ""); print $$1 }' | grep '^[a-z]' | sort -u
PYTHON_FILES := $(wildcard scripts/*.py scripts/*/*.py tests/*/*.py)
MAKEFLAGS += --no-print-directory
JOBS := $(shell getconf _NPROCESSORS_ONLN)
# Another build, on all cores: $(call variant,NAME,FLAGS) GOALS.
variant = $(MAKE) -s -j$(JOBS) B=build/$(1) VARIANT='$(2)'
SMALL = -DTOON_SMALL_BUFFERS
SANITIZERS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
RUN_TESTS = BIN=$(abspath $(1))/bin VOCAB=$(abspath $(VOCAB)) tests/run.sh
MODULES = build/node
PYTHON_ENV ?= build/python
GET_VOCAB = VOCAB_DIR='$(VOCAB_DIR)' scripts/vocab.sh $(VOCAB) && touch $(VOCAB)/verified
GET_CLAUDE_VOCAB = CLAUDE_VOCAB_DIR='$(CLAUDE_VOCAB_DIR)' scripts/vocab.sh --claude $(CLAUDE_VOCAB) \
	&& touch $(CLAUDE_VOCAB)/verified

.PHONY: all claude-vocab programs libraries units faulty demo test built-tests stress mutate sanitize conformance differential test-remote \
	shapes open-models test-claude-code test-arm64 coverage fuzz bench lint format install uninstall dist deb distcheck clean
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@CC='$(CC)' CPPFLAGS='$(HEADER_PATHS) $(CPPFLAGS)' scripts/deps.sh --check build
	@$(MAKE) vocabularies
	@$(MAKE) programs libraries

.PHONY: vocabularies
vocabularies:
	@[ -f $(VOCAB)/verified ] || { $(GET_VOCAB); } || \
		echo 'Leaving out $(COUNTING), which count tokens.' >&2
	@[ -f $(CLAUDE_VOCAB)/verified ] || { $(GET_CLAUDE_VOCAB); } || \
		{ [ -z '$(CLAUDE_VOCAB_DIR)' ] && echo 'Leaving out the tokenizers claude-3 and claude-4.7.' >&2; }

claude-vocab:
	@$(GET_CLAUDE_VOCAB)
	@$(MAKE) all

programs: $(COMMANDS:%=$(B)/bin/%)
	@:

libraries: $(B)/libtoon.a $(B)/$(SHARED)
	@:

faulty: $(if $(filter Linux,$(SYSTEM)),$(COMMANDS:%=$(B)/faulty/%))
	@:

units: $(UNITS:%=$(B)/unit/%)
	@:

$(B)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(if $(findstring avx2,$*),$(AVX2)) -c -o $@ $<

$(B)/obj/libtoon.a: $(call object,$(LIBRARY_SOURCES))
$(B)/obj/libcli.a: $(call object,$(CLI_SOURCES))
$(B)/libtoon.a: $(PUBLIC_OBJECTS)
$(B)/obj/libtoon.a $(B)/obj/libcli.a $(B)/libtoon.a:
	rm -f $@ && $(AR) qcs $@ $^

# For other programs the sources are compiled again, with a prefix on each private name so that it
# cannot clash with one of theirs. The header changes only when the names do.
$(B)/private.h: $(B)/obj/libtoon.a
	@$(DEFINED_NAMES) | grep -v '^toon_' | sed 's/.*/#define & toon__&/' >$@.new
	@[ -s $@.new ] && { cmp -s $@.new $@ || cp $@.new $@; }

$(B)/public/%.o: %.c $(B)/private.h
	@mkdir -p $(@D)
	$(COMPILE) $(if $(findstring avx2,$*),$(AVX2)) -fPIC $(INLINING) -include $(B)/private.h -c -o $@ $<

$(B)/$(SHARED): $(PUBLIC_OBJECTS) src/include/libtoon.map
	$(LINK) $(SHARING) -o $(B)/$(SONAME) $(PUBLIC_OBJECTS) $(LIBRARIES)
	ln -sf $(SONAME) $@

$(B)/bin/%: $(B)/obj/src/cli/%.o $(B)/obj/libcli.a $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -pthread -o $@ $^ $(LIBRARIES)

$(B)/unit/%: $(B)/obj/tests/unit/%.o $(B)/obj/libcli.a $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(B)/faulty/%: $(B)/obj/src/cli/%.o $(B)/obj/tests/faults/inject.o $(B)/obj/libcli.a $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -pthread $(patsubst %,-Xlinker --wrap=%,malloc calloc realloc read write) -o $@ $^ $(LIBRARIES)

$(VOCAB)/verified:
	$(GET_VOCAB)

$(TABLES)/generate-%: src/tokens/generate/%.c $(wildcard src/tokens/*.h src/tokens/*/*.h)
	@mkdir -p $(@D)
	$(HOST_CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -O2 $(LDFLAGS) -o $@ $(filter %.c,$^) $(LIBRARIES)

$(TABLES)/generate-vocabulary: src/tokens/vocabulary_build.c

$(TABLES)/classes.bin: $(TABLES)/generate-classes
	$< >$@

$(TABLES)/%_base.bin: $(TABLES)/generate-vocabulary $(VOCAB)/verified
	$< <$(VOCAB)/$*_base.tiktoken >$@

EMBEDDING = $(B)/obj/src/tokens/tables.o $(B)/public/src/tokens/tables.o
$(EMBEDDING): $(TABLES)/classes.bin

ifneq ($(wildcard $(VOCAB)/verified),)
$(EMBEDDING): $(TABLES)/o200k_base.bin $(TABLES)/cl100k_base.bin
LANGUAGE += -DTOKEN_TABLES_OF_OPENAI
endif

ifneq ($(wildcard $(CLAUDE_VOCAB)/verified),)
$(EMBEDDING): $(TABLES)/claude_3.bin $(TABLES)/claude_4_7.bin
LANGUAGE += -DTOKEN_TABLES_OF_CLAUDE
endif

$(TABLES)/claude_%.bin: $(TABLES)/generate-claude $(CLAUDE_VOCAB)/verified
	$< <$(CLAUDE_VOCAB)/pieces_v$*.json >$@

$(B)/tools/%: $(B)/obj/tests/%.o $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

demo:
	@scripts/deps.sh build run vocabularies
	@$(MAKE) -s -j$(JOBS) all
	@BIN=$(abspath $(B))/bin scripts/demo.sh

# What there is to test is known only once `all` has looked for the vocabularies.
test:
	@scripts/deps.sh build test vocabularies
	@$(MAKE) -s -j$(JOBS) all
	@$(MAKE) built-tests

# The sweeps of faults are left to `sanitize`, which also sees what they leak.
STRESS_SUITES = tests/limits.bats tests/reply-properties.bats
built-tests:
	@$(MAKE) -s -j$(JOBS) units faulty
	@$(call RUN_TESTS,$(B)) $(filter-out $(STRESS_SUITES) %faults.bats,$(wildcard tests/*.bats)) $(UNITS:%=$(B)/unit/%)

# The unit programs run again without any vector instructions on tiny buffers, and the converter's
# also without AVX2.
stress: all
	@scripts/deps.sh test
	@+$(call variant,baseline,-g0 -DTOON_NO_AVX2) CLI_SOURCES= LIBRARY_SOURCES='$(CONVERTING_SOURCES)' \
		$(CONVERTING_UNITS:%=build/baseline/unit/%)
	@+$(call variant,portable,-g0 -DTOON_PORTABLE $(SMALL)) units
	@$(call RUN_TESTS,$(B)) $(STRESS_SUITES) $(UNITS:%=build/portable/unit/%) $(CONVERTING_UNITS:%=build/baseline/unit/%)

mutate: all
	@scripts/deps.sh test
	@$(MAKE) -s -j$(JOBS) faulty
	@BIN=$(abspath $(B))/bin VOCAB=$(abspath $(VOCAB)) tests/mutate.sh $(MUTATE)

# Left out are the suites of scripts that reach no C that others do not.
SCRIPT_SUITES = $(addprefix tests/,toon-batch% toon-eval% fact-extract% fact-report% fact-setup% vocab% checks%)
sanitize: all
	@scripts/deps.sh test
	@+$(call variant,sanitize,$(SANITIZERS)) programs faulty $(CONVERTING_UNITS:%=build/sanitize/unit/%)
	@+$(call variant,sanitize-small,$(SANITIZERS) $(SMALL)) units
	@SANITIZED=1 $(call RUN_TESTS,build/sanitize) $(UNITS:%=build/sanitize-small/unit/%) \
		$(CONVERTING_UNITS:%=build/sanitize/unit/%) \
		$(filter-out $(SCRIPT_SUITES),$(wildcard tests/*.bats))

conformance: all
	@scripts/deps.sh test python
	@$(MAKE) -s $(B)/tools/conformance/fixtures
	@FIXTURES='$(abspath $(FIXTURES))' DATA='$(abspath $(DATA))' $(call RUN_TESTS,$(B)) \
		$(B)/tools/conformance/fixtures tests/conformance/*.bats

$(MODULES)/installed: tests/package.json
	@scripts/deps.sh node
	mkdir -p $(@D) && cp $< $(@D) && cd $(@D) && npm install --silent --ignore-scripts
	touch $@

SUITE ?= *
differential: all $(MODULES)/installed
	@set -e; for suite in $(wildcard tests/differential/$(SUITE).test.mjs); do \
		BIN=$(B)/bin MODULES=$(MODULES) DATA='$(DATA)' node $$suite; done

# PYDANTIC_PYTHON is a Python that has Pydantic 2 and email-validator.
PYDANTIC_PYTHON ?= build/pydantic/bin/python
build/pydantic/bin/python:
	micromamba create -qy -p $(abspath build/pydantic) -c conda-forge 'pydantic>=2' email-validator

shapes: all $(MODULES)/installed $(PYDANTIC_PYTHON)
	@PATH='$(abspath $(B))/bin':"$$PATH" MODULES=$(MODULES) $(PYDANTIC_PYTHON) -B tests/shapes/shapes.py $(SHAPES)

open-models: all
	@scripts/deps.sh run node
	@tests/open-models.sh build/open-models
	@build/open-models/reference/bin/python -B tests/differential/huggingface.py $(B)/bin build/open-models/*.json

test-remote: all
	@scripts/deps.sh test remote
	@$(call RUN_TESTS,$(B)) tests/remote/*.bats

# The runner keeps its copy of Claude Code in TMPDIR, which each test would otherwise make anew.
test-claude-code: all $(MODULES)/installed
	@scripts/deps.sh test
	@CLAUDE_CODE_RUNNER='$(abspath $(or $(CLAUDE_CODE_RUNNER),$(error CLAUDE_CODE_RUNNER is not set)))' \
		RUNNER_TMPDIR="$${TMPDIR:-/tmp}" MODULES=$(abspath $(MODULES)) $(call RUN_TESTS,$(B)) tests/claude-code/*.bats

test-arm64: all
	@scripts/deps.sh test arm64
	@+tests/arm64.sh build/arm64

coverage: all
	@scripts/deps.sh test coverage
	@+$(call variant,coverage,-O0 --coverage) CC=gcc programs units faulty
	@find build/coverage -name '*.gcda' -exec rm {} +
	@GCOV_ERROR_FILE=/dev/null SANITIZED=1 $(call RUN_TESTS,build/coverage) \
		$(UNITS:%=build/coverage/unit/%) tests/*.bats
	@tests/coverage.sh build/coverage/obj/src

FUZZ ?= $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 300
FUZZING = $(SANITIZERS) -fsanitize=fuzzer-no-link -Wno-missing-prototypes
fuzz: all
	@scripts/deps.sh fuzz
	@+$(call variant,fuzz-twin,$(FUZZING) -DTOON_PORTABLE $(SMALL)) CC=clang build/fuzz-twin/twin.a
	@+$(call variant,fuzz,$(FUZZING)) CC=clang $(FUZZ:%=build/fuzz/fuzzers/%)
	@$(MAKE) -k -j$(JOBS) $(FUZZ:%=fuzz-%)

fuzz-%:
	@mkdir -p build/fuzz/corpus/$*
	@build/fuzz/fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=build/fuzz/$*- \
		build/fuzz/corpus/$* tests/fuzz/seeds/$* 2>build/fuzz/$*.log || { grep -A 40 -E 'ERROR|runtime error' build/fuzz/$*.log; false; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log)"

$(B)/twin.a: $(B)/obj/libtoon.a
	$(DEFINED_NAMES) | sed 's/.*/& twin_&/' >$@.names && objcopy --redefine-syms=$@.names $< $@

$(B)/fuzzers/%: $(B)/obj/tests/fuzz/%.o $(B)/obj/libcli.a $(B)/obj/libtoon.a build/fuzz-twin/twin.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

bench: all $(MODULES)/installed $(PYTHON_ENV)/bin/python
	@scripts/deps.sh bench run
	@$(MAKE) -s $(B)/tools/bench/measure $(B)/tools/bench/cjson $(B)/tools/bench/simdjson \
		$(B)/tools/bench/transforms
	PYTHON_ENV=$(abspath $(PYTHON_ENV)) python3 -B tests/bench/bench.py --build $(B) --modules $(MODULES) --vocab $(VOCAB) $(BENCH)

$(B)/tools/bench/measure $(B)/tools/bench/cjson: $(B)/tools/%: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -O2 -o $@ $< $(if $(findstring cjson,$*),-lcjson)

$(B)/tools/bench/simdjson: tests/bench/simdjson.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 -o $@ $< -lsimdjson

lint:
	@scripts/deps.sh build lint
	@$(MAKE) -s all
	@+$(call variant,lint-gcc,-Werror -g0) CC=gcc programs units
	@+$(call variant,lint-clang,-Werror -O0) CC=clang programs units
	@clang-format --dry-run -Werror $(C_FILES)
	@shellcheck -x $(SHELL_FILES)
	@awk -f tests/lint.awk $(filter tests/%.bash tests/%.bats,$(SHELL_FILES))
	@flake8 $(PYTHON_FILES)
	@mypy --strict --cache-dir $(B)/mypy scripts/*.py
	@mypy --strict --cache-dir $(B)/mypy scripts/toon_utils
	@mandoc -Tlint -Wwarning man/*.[1-8]
	@$(MAKE) -s -j$(JOBS) $(patsubst %,build/tidy-$(TIDY_NODES)/%.ok,$(filter %.c,$(C_FILES)))

# How far the analyzer follows each function's paths, which is nearly all of lint's time.
TIDY_NODES ?= 75000
build/tidy-$(TIDY_NODES)/%.ok: % .clang-tidy $(filter %.h,$(C_FILES))
	clang-tidy --quiet $< -- $(LANGUAGE) $(if $(findstring avx2,$*),$(AVX2)) \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) 2>/dev/null
	mkdir -p $(@D) && touch $@

format:
	clang-format -i $(C_FILES)

TO = $(DESTDIR)$(PREFIX)
SCRIPTS := $(notdir $(wildcard scripts/toon-*.sh scripts/fact-*.sh))
EVERY_COMMAND := $(MAINS:src/cli/%.c=%) $(SCRIPTS)
PAGES := $(notdir $(wildcard man/*.[1-8]))
page_folder = share/man/man$(subst .,,$(suffix $(1)))
# $(call put,MODE,FOLDER,FILES)
put = install -d "$(TO)/$(2)" && install -m $(1) $(3) "$(TO)/$(2)"

install: all
	$(call put,755,bin,$(B)/bin/* $(SCRIPTS:%=scripts/%) scripts/knowledge-search.py)
	$(call put,644,share/toon-tools,$(filter-out %.sh,$(wildcard scripts/lib/*)))
	$(call put,755,share/toon-tools,scripts/lib/*.sh)
	$(call put,644,include,src/include/*.h)
	$(call put,644,lib,$(B)/libtoon.a)
	$(call put,644,lib,$(B)/$(SONAME)) && ln -sf $(SONAME) "$(TO)/lib/$(SHARED)"
	$(if $(filter Linux/usr Linux/usr/local,$(SYSTEM)$(TO)),-ldconfig)
	$(call put,644,share/toon-tools/python,scripts/toon_utils.py)
	$(call put,644,share/toon-tools/python/toon_utils,scripts/toon_utils/*.py scripts/toon_utils/py.typed)
	sed 's|@VERSION@|$(VERSION)|; s|@HEADERS@|$(HEADER_PATHS)|; s|@LIBRARIES@|$(LIBRARIES)|' \
		scripts/release/libtoon.pc.in >$(B)/libtoon.pc
	$(call put,644,lib/pkgconfig,$(B)/libtoon.pc)
	$(foreach n,1 3 5 7,$(call put,644,share/man/man$(n),man/*.$(n)) &&) :
	$(call put,644,share/doc/toon-tools,CHANGELOG.md LICENSE README.md)
	$(call put,644,share/zsh/site-functions,scripts/completions/_toon-tools)
	$(call put,644,share/bash-completion/completions,scripts/completions/toon-tools.bash)
	for command in $(EVERY_COMMAND); do \
		ln -sf toon-tools.bash "$(TO)/share/bash-completion/completions/$$command"; done

uninstall:
	cd "$(TO)" && rm -rf share/toon-tools share/doc/toon-tools && rm -f $(EVERY_COMMAND:%=bin/%) \
		bin/knowledge-search.py lib/$(SHARED) lib/$(SONAME) \
		$(patsubst src/%,%,$(wildcard src/include/*.h)) lib/libtoon.a lib/pkgconfig/libtoon.pc \
		$(foreach page,$(PAGES),$(call page_folder,$(page))/$(page)) share/zsh/site-functions/_toon-tools \
		$(patsubst %,share/bash-completion/completions/%,toon-tools.bash $(EVERY_COMMAND))

RELEASE = toon-tools-$(VERSION)
dist: $(VOCAB)/verified vocabularies
	rm -rf build/$(RELEASE) && mkdir -p build/$(RELEASE)/vocab
	cp -R .ci .clang-format .clang-tidy .flake8 CHANGELOG.md LICENSE Makefile README.md pyproject.toml man scripts src tests build/$(RELEASE)
	cp $(VOCAB)/*.tiktoken build/$(RELEASE)/vocab
	[ ! -f $(CLAUDE_VOCAB)/verified ] || cp $(CLAUDE_VOCAB)/*.json build/$(RELEASE)/vocab
	cd build && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -r $(RELEASE)

deb: $(VOCAB)/verified
	@scripts/deps.sh build package
	rm -rf build/deb && $(MAKE) -s install DESTDIR=$(abspath build/deb) PREFIX=/usr
	scripts/release/deb.sh build/deb $(VERSION) build

.PHONY: wheel test-python
wheel:
	python3 -m pip wheel --no-deps --wheel-dir build .

test-python: all $(PYTHON_ENV)/bin/python
	@scripts/deps.sh test package
	@PYTHON_ENV=$(abspath $(PYTHON_ENV)) $(call RUN_TESTS,$(B)) tests/python/*.bats

$(PYTHON_ENV)/bin/python:
	micromamba create -q -y -p $(abspath $(PYTHON_ENV)) -c conda-forge --file tests/python/packages.txt

distcheck:
	@scripts/deps.sh test package
	@$(MAKE) -s dist deb
	@TARBALL=$(abspath build/$(RELEASE).tar.gz) DEB=$$(echo $(abspath build)/toon-tools_$(VERSION)_*.deb) \
		$(call RUN_TESTS,$(B)) tests/release/*.bats

clean:
	rm -rf build

-include $(wildcard $(foreach o,obj public,$(B)/$(o)/*/*/*.d $(B)/$(o)/*/*/*/*.d))
