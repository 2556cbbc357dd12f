# CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours to set. src/README.md lists the targets.
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
HOST_CC ?= $(CC)
OBJCOPY ?= objcopy
NM ?= nm
VOCAB_DIR ?= $(wildcard vocab)
FIXTURES ?= ../shared/fixtures
DATA ?= $(wildcard $(FIXTURES)/../data)

# A variant of the build is another B, with VARIANT flags. All variants share the token tables.
B ?= build
VARIANT ?=
TABLES ?= build/tables
VOCAB = $(TABLES)/vocab

VERSION := $(shell sed -n 's/^.define TOON_VERSION "\(.*\)"/\1/p' src/include/toon.h)
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wwrite-strings -Wundef -Wformat-security
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 \
	-Isrc -Isrc/include -DTOKEN_TABLES='"$(TABLES)"'
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(VARIANT) -MMD -MP
LINK = $(CC) $(CFLAGS) $(VARIANT) $(LDFLAGS)
LIBRARIES = -lcjson -lutf8proc -lm
AVX2 := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mavx2)

# A main file is named after its command, and so has a hyphen.
MAINS := $(wildcard src/cli/*-*.c)
COUNTING := toon-count toon-pack knowledge-search
CLI_SOURCES := $(filter-out $(MAINS),$(wildcard src/cli/*.c))
LIBRARY_SOURCES := $(filter-out src/cli/% src/tokens/generate/%,$(wildcard src/*/*.c src/*/*/*.c))
COMMANDS := $(MAINS:src/cli/%.c=%)
UNITS := $(patsubst tests/unit/%.c,%,$(wildcard tests/unit/*.c))
ifeq ($(wildcard $(VOCAB)/verified),)
LIBRARY_SOURCES := $(filter-out src/tokens/%,$(LIBRARY_SOURCES))
COMMANDS := $(filter-out $(COUNTING),$(COMMANDS))
endif
C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*/*.[ch] tests/*/*.[ch] tests/*/*.cpp))
SHELL_FILES := .ci/run $(wildcard scripts/*.sh scripts/*/*.sh scripts/*/*.bash tests/*.sh \
	tests/*.bats tests/*.bash tests/*/*.sh tests/*/*.bats tests/*/*.bash)

object = $(patsubst %.c,$(B)/obj/%.o,$(1))
MAKEFLAGS += --no-print-directory
JOBS := $(shell getconf _NPROCESSORS_ONLN)
# Another build, on all cores: $(call variant,NAME,FLAGS) GOALS.
variant = $(MAKE) -s -j$(JOBS) B=build/$(1) VARIANT='$(2)'
SMALL = -DTOON_SMALL_BUFFERS
SANITIZERS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
RUN_TESTS = BIN=$(abspath $(1))/bin VOCAB=$(abspath $(VOCAB)) tests/run.sh
MODULES = build/node

.PHONY: all programs units demo test sanitize conformance differential bench lint format clean
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' scripts/deps.sh --check build
	@$(MAKE) -s $(VOCAB)/verified || echo 'Leaving out $(COUNTING), which count tokens.' >&2
	@$(MAKE) programs

programs: $(B)/libtoon.a $(COMMANDS:%=$(B)/bin/%)
	@:

units: $(UNITS:%=$(B)/unit/%)
	@:

$(B)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(if $(findstring avx2,$*),$(AVX2)) -c -o $@ $<

$(B)/obj/libtoon.a: $(call object,$(LIBRARY_SOURCES))
$(B)/obj/libcli.a: $(call object,$(CLI_SOURCES))
$(B)/obj/libtoon.a $(B)/obj/libcli.a:
	rm -f $@ && $(AR) qcs $@ $^

# The same objects, with private names prefixed so that they cannot clash with a program's own.
$(B)/libtoon.a: $(B)/obj/libtoon.a
	$(NM) -gP $< | awk 'NF > 2 && $$2 != "U" && $$1 !~ /^(_|toon_)/ { print $$1, "toon__" $$1 }' \
		| sort -u >$(B)/obj/private-names
	$(OBJCOPY) --redefine-syms=$(B)/obj/private-names $< $@ || cp $< $@

$(B)/bin/%: $(B)/obj/src/cli/%.o $(B)/obj/libcli.a $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(B)/unit/%: $(B)/obj/tests/unit/%.o $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(VOCAB)/verified:
	VOCAB_DIR='$(VOCAB_DIR)' scripts/vocab.sh $(@D) && touch $@

$(TABLES)/generate-%: src/tokens/generate/%.c $(wildcard src/tokens/*.h)
	@mkdir -p $(@D)
	$(HOST_CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -O2 $(LDFLAGS) -o $@ $< -lutf8proc

$(TABLES)/classes.bin: $(TABLES)/generate-classes
	$< >$@

$(TABLES)/%_base.bin: $(TABLES)/generate-vocabulary $(VOCAB)/verified
	$< <$(VOCAB)/$*_base.tiktoken >$@

$(B)/obj/src/tokens/tables.o: $(patsubst %,$(TABLES)/%.bin,classes o200k_base cl100k_base)

$(B)/tools/%: $(B)/obj/tests/%.o $(B)/obj/libtoon.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES)

demo:
	@scripts/deps.sh build run vocabularies
	@$(MAKE) -s -j$(JOBS) all
	@BIN=$(abspath $(B))/bin scripts/demo.sh

# The unit programs run again without AVX2, and without any vector instructions on tiny buffers.
test:
	@scripts/deps.sh build test vocabularies
	@$(MAKE) -s -j$(JOBS) all
	@$(MAKE) -s -j$(JOBS) units
	@+$(call variant,baseline,-DTOON_NO_AVX2) units
	@+$(call variant,portable,-DTOON_PORTABLE $(SMALL)) units
	@$(call RUN_TESTS,$(B)) $(foreach b,$(B) build/baseline build/portable,$(UNITS:%=$(b)/unit/%)) \
		tests/*.bats

sanitize: all
	@+$(call variant,sanitize,$(SANITIZERS)) programs units
	@+$(call variant,sanitize-small,$(SANITIZERS) $(SMALL)) units
	@SANITIZED=1 $(call RUN_TESTS,build/sanitize) \
		$(foreach b,sanitize sanitize-small,$(UNITS:%=build/$(b)/unit/%)) tests/*.bats

conformance: all $(B)/tools/conformance/fixtures
	@FIXTURES='$(abspath $(FIXTURES))' DATA='$(abspath $(DATA))' $(call RUN_TESTS,$(B)) \
		$(B)/tools/conformance/fixtures tests/conformance/*.bats

$(MODULES)/installed: tests/package.json
	@scripts/deps.sh node
	mkdir -p $(@D) && cp $< $(@D) && cd $(@D) && npm install --silent --ignore-scripts
	touch $@

differential: all $(MODULES)/installed
	@set -e; for suite in $(wildcard tests/differential/*.test.mjs); do \
		BIN=$(B)/bin MODULES=$(MODULES) DATA='$(DATA)' node $$suite; done

bench: all $(MODULES)/installed
	@scripts/deps.sh bench run
	@$(MAKE) -s $(B)/tools/bench/measure $(B)/tools/bench/cjson $(B)/tools/bench/simdjson
	python3 -B tests/bench/bench.py --build $(B) --modules $(MODULES) --vocab $(VOCAB) $(BENCH)

$(B)/tools/bench/measure $(B)/tools/bench/cjson: $(B)/tools/%: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -O2 -o $@ $< $(if $(findstring cjson,$*),-lcjson)

$(B)/tools/bench/simdjson: tests/bench/simdjson.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 -o $@ $< -lsimdjson

lint:
	@scripts/deps.sh build lint
	@$(MAKE) -s all
	+$(call variant,lint-gcc,-Werror) CC=gcc programs units
	+$(call variant,lint-clang,-Werror) CC=clang programs units
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	mandoc -Tlint -Wwarning man/*.[1-8]
	@$(MAKE) -s -j$(JOBS) $(patsubst %,build/tidy/%.ok,$(filter %.c,$(C_FILES)))

build/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES))
	clang-tidy --quiet $< -- $(LANGUAGE) $(if $(findstring avx2,$*),$(AVX2)) 2>/dev/null
	mkdir -p $(@D) && touch $@

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf build

-include $(wildcard $(B)/obj/*/*/*.d $(B)/obj/*/*/*/*.d)
