# Hone. `make setup demo` and `make setup test` do everything from a fresh machine.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGE_DIR ?= $(BUILD)

VERSION := $(shell sed -n 's/.*define GRAPH_VERSION "\(.*\)"/\1/p' libgraph/include/graph/graph.h)

# Build in parallel unless the command line says otherwise, or cleans.
CORES := $(shell nproc 2>/dev/null || echo 1)
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
else ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(CORES)
endif

# `make setup test` installs what the tests use too, `make setup lint` the linters, and `make setup bench` what measures.
PACKAGES := gcc libc6-dev pkg-config zlib1g-dev libdeflate-dev libxxhash-dev nettle-dev libexpat1-dev libjansson-dev liblua5.4-dev lua5.4 libedit-dev libcmocka-dev python3 xz-utils graphviz
TEST_PACKAGES := chromium parallel slurm-wlm slurmctld slurmd munge iproute2 strace locales
LINT_PACKAGES := clang-format clang-tidy lua-check shellcheck mandoc pyflakes3
BENCH_PACKAGES := time
CLANG_PACKAGES := clang libclang-rt-dev llvm
DEB_PACKAGES := dpkg-dev
WANTED_PACKAGES := $(PACKAGES) $(if $(filter lint,$(MAKECMDGOALS)),$(LINT_PACKAGES)) \
    $(if $(filter deb test,$(MAKECMDGOALS)),$(DEB_PACKAGES)) \
    $(if $(filter sanitize coverage fuzz,$(MAKECMDGOALS)),$(CLANG_PACKAGES)) \
    $(if $(filter test,$(MAKECMDGOALS)),$(TEST_PACKAGES)) $(if $(filter bench,$(MAKECMDGOALS)),$(BENCH_PACKAGES))

# Debian starts these as it installs them. The tests start their own, so `setup` turns off those that it brought.
SERVICES := slurmd slurmctld munge

# What needs the packages waits for `setup`, if that is a goal too.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -Ilibgraph/include
LUA_CFLAGS = $(shell pkg-config --cflags lua5.4)
LUA_LIBS = $(shell pkg-config --libs lua5.4)
GRAPH_LIBS := -ldeflate -lexpat -lnettle -lz -lm -pthread

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

GRAPH_SOURCES := $(wildcard libgraph/*/*.c)
SVL_SOURCES := $(wildcard svl-lua/*.c)
MAIN_SOURCES := $(wildcard tools/lts-*.c tools/svl-lua.c)
TOOL_SOURCES := $(filter-out $(MAIN_SOURCES),$(wildcard tools/*.c))
UNIT_SOURCES := $(wildcard tests/unit/*.c)
REFERENCE_SOURCES := $(wildcard tests/reference/*.c)

TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(MAIN_SOURCES))
MODULE := $(BUILD)/lib/svl.so
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(UNIT_SOURCES))

WITH_TOOLS := PATH="$(abspath $(BUILD))/bin:$$PATH"

.PHONY: all setup demo test bench install dist deb clean
all: $(TOOLS) $(MODULE) $(BUILD)/libgraph.a $(BUILD)/libgraph.pc $(BUILD)/completion.bash

setup:
	@if ! command -v apt-get >/dev/null; then \
	    echo "Hone needs what Debian calls: $(WANTED_PACKAGES)"; exit 0; \
	fi; \
	missing=; \
	for package in $(WANTED_PACKAGES); do \
	    dpkg-query -W -f '$${Status}\n' $$package 2>/dev/null | grep -q 'ok installed' || missing="$$missing $$package"; \
	done; \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing$$missing"; \
	[ "$$(id -u)" = 0 ] && sudo= || sudo=sudo; \
	$$sudo apt-get -qq update; \
	$$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $$missing || exit; \
	for service in $(SERVICES); do \
	    case "$$missing " in *" $$service "*) \
	        $$sudo invoke-rc.d $$service stop; $$sudo update-rc.d $$service disable || exit;; \
	    esac; \
	done

DEMO := lts-generate --network examples/abp/protocol.lua | lts-compose --keep 'put|get' -e branching \
    | lts-compare -e branching - examples/abp/buffer.lua

demo: all
	@printf '\nThe alternating bit protocol, seen from outside, is a one-place buffer:\n\n$$ %s\n' "$(DEMO)"
	@export $(WITH_TOOLS); $(DEMO)
	@printf '\nThe same and more, as a script:\n\n$$ svl-lua examples/abp/verify.lua\n'
	@$(WITH_TOOLS) svl-lua examples/abp/verify.lua

# TESTS names some of them: make test TESTS=tests/cli/check.sh
test: all $(UNIT_TESTS)
	@BUILD=$(BUILD) tests/run $(TESTS)

# The sanitizers see only the blocks that come from malloc, so none is mapped. An empty vector ends at NULL + 0, which
# the check of pointer arithmetic would refuse. A stock Lua could not load the module.
SANITIZE_CFLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize=pointer-overflow \
    -fno-sanitize-recover=all -DGRAPH_MAPPED_SIZE=SIZE_MAX
.PHONY: sanitize coverage fuzz
sanitize: | $(AFTER_SETUP)
	@$(MAKE) --silent CC=clang BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_CFLAGS)' MODULE= TRIAL_DIVISOR=4 test

# Prints the share of libgraph's lines that the tests run, and marks the others in build/coverage/lines.txt.
COVERED := $(abspath $(BUILD))/coverage
COVERED_LINES = -instr-profile=$(COVERED)/merged $(COVERED)/lib/svl.so $(GRAPH_SOURCES)
coverage: | $(AFTER_SETUP)
	@rm -rf $(COVERED)/counts
	@$(MAKE) --silent CC=clang BUILD=$(BUILD)/coverage test \
	    CFLAGS='-O2 -fcoverage-mapping -fprofile-instr-generate=$(COVERED)/counts/%m'
	@llvm-profdata merge -o $(COVERED)/merged $(COVERED)/counts
	@llvm-cov show $(COVERED_LINES) >$(COVERED)/lines.txt
	@llvm-cov report $(COVERED_LINES) | awk 'NF == 13 { printf "%-36s %6d lines %8s\n", $$1, $$8, $$10 }'

# SECTIONS names some of them: make bench SECTIONS='real startup'
bench: all
	$(WITH_TOOLS) tests/bench/run $(SECTIONS)

# FUZZ_SECONDS is for each target, and FUZZ_TARGETS names some: make fuzz FUZZ_SECONDS=30 FUZZ_TARGETS='exp mcl'
FUZZ_SECONDS ?= 600
fuzz: all
	@$(MAKE) --silent CC=clang BUILD=$(BUILD)/fuzz CFLAGS='$(SANITIZE_CFLAGS) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/driver
	@$(WITH_TOOLS) tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

ROOT = $(DESTDIR)$(PREFIX)
COMPLETIONS = $(ROOT)/share/bash-completion/completions

# Bash looks for a completion under the name of its command, hence the links.
install: all
	install -D -m 755 -t "$(ROOT)/bin" $(TOOLS)
	install -D -m 644 -t "$(ROOT)/lib" $(BUILD)/libgraph.a
	install -D -m 644 -t "$(ROOT)/lib/pkgconfig" $(BUILD)/libgraph.pc
	install -D -m 644 -t "$(ROOT)/include/graph" libgraph/include/graph/*.h
	install -D -m 644 -t "$(ROOT)/lib/lua/5.4" $(MODULE)
	install -D -m 644 -t "$(ROOT)/share/hone/lua/svl" svl-lua/svl/*.lua
	install -D -m 644 -t "$(ROOT)/share/doc/hone" README.md CHANGELOG.md
	for section in 1 5 7; do install -D -m 644 -t "$(ROOT)/share/man/man$$section" man/*.$$section || exit; done
	cp -R examples "$(ROOT)/share/hone"
	chmod -R u=rwX,go=rX "$(ROOT)/share/hone/examples"
	install -D -m 644 $(BUILD)/completion.bash "$(COMPLETIONS)/hone"
	for tool in $(notdir $(TOOLS)); do ln -sf hone "$(COMPLETIONS)/$$tool" || exit; done

# The tarball holds the last commit.
dist:
	@mkdir -p "$(PACKAGE_DIR)"
	git archive --prefix=hone-$(VERSION)/ -o "$(PACKAGE_DIR)/hone-$(VERSION).tar.gz" HEAD

deb: all
	@mkdir -p "$(PACKAGE_DIR)"
	rm -rf $(BUILD)/deb
	$(MAKE) --silent install DESTDIR=$(BUILD)/deb/debian/hone PREFIX=/usr
	tools/make-deb.sh $(BUILD)/deb $(VERSION) "$(PACKAGE_DIR)"

$(BUILD)/libgraph.pc: libgraph/libgraph.pc.in libgraph/include/graph/graph.h Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/; s/@LIBS@/$(GRAPH_LIBS)/' $< >$@

$(BUILD)/completion.bash: tools/completion.bash $(MAIN_SOURCES)
	@mkdir -p $(@D)
	{ cat $<; echo; echo complete -F _hone $(notdir $(TOOLS)); } >$@

clean:
	rm -rf $(BUILD)

# Each layer sees only the headers that it may use.
$(BUILD)/objects/libgraph/%.o: INCLUDES = -Ilibgraph
$(BUILD)/objects/svl-lua/%.o: INCLUDES = $(LUA_CFLAGS)
$(BUILD)/objects/tools/%.o: INCLUDES = -Isvl-lua
$(BUILD)/objects/tests/%.o: INCLUDES = -Ilibgraph -Itests $(TRIAL_DIVISOR:%=-DTRIAL_DIVISOR=%)

COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE)

# The module has objects of its own, so that the tools pay nothing for it. Its Lua is that of the program that loads it.
shared_objects = $(patsubst %.c,$(BUILD)/shared/%.o,$(1))
$(BUILD)/shared/libgraph/%.o: INCLUDES = -Ilibgraph
$(BUILD)/shared/svl-lua/%.o: INCLUDES = $(LUA_CFLAGS)

$(BUILD)/shared/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden

$(MODULE): $(call shared_objects,$(SVL_SOURCES) $(GRAPH_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(GRAPH_LIBS)

# The Lua library is embedded in the binary.
$(call objects,$(SVL_SOURCES)) $(call shared_objects,svl-lua/library.c): $(wildcard svl-lua/*.lua svl-lua/*/*.lua)

# So are the standard libraries of MCL.
$(call objects,libgraph/logic/mcl_libraries.c) $(call shared_objects,libgraph/logic/mcl_libraries.c): \
    $(wildcard libgraph/logic/mcl/*.mcl)

# And the style and the script of the HTML report.
$(call objects,tools/page.c): tools/page.css tools/page.js

# Keys of the cache on disk change with any source of the library.
GRAPH_FILES := $(sort $(wildcard libgraph/*/*.[ch] libgraph/include/*/*.h))
ALGORITHM_VERSION = -DGRAPH_ALGORITHM_VERSION=\"$(shell cat $(GRAPH_FILES) | sha256sum | cut -c1-32)\"
DIGEST_OBJECTS := $(call objects,libgraph/base/digest.c) $(call shared_objects,libgraph/base/digest.c)
$(DIGEST_OBJECTS): INCLUDES = -Ilibgraph $(ALGORITHM_VERSION)
$(DIGEST_OBJECTS): $(GRAPH_FILES)

$(BUILD)/libgraph.a: $(call objects,$(GRAPH_SOURCES))
$(BUILD)/libsvl.a: $(call objects,$(SVL_SOURCES))
$(BUILD)/libtool.a: $(call objects,$(TOOL_SOURCES))
$(BUILD)/libreference.a: $(call objects,$(REFERENCE_SOURCES))
$(BUILD)/%.a:
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/bin/lts-campaign: LUA_LIBS += -ljansson
$(BUILD)/bin/svl-lua: LUA_LIBS += -ledit
$(BUILD)/bin/%: $(BUILD)/objects/tools/%.o $(BUILD)/libtool.a $(BUILD)/libsvl.a $(BUILD)/libgraph.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(GRAPH_LIBS)

$(BUILD)/tests/allocations: GRAPH_LIBS += -Wl,--wrap=calloc,--wrap=realloc,--wrap=mmap,--wrap=mremap,--wrap=pthread_create
$(BUILD)/tests/%: $(BUILD)/objects/tests/unit/%.o $(BUILD)/libreference.a $(BUILD)/libgraph.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(GRAPH_LIBS)

$(BUILD)/objects/tests/fuzz/%.o: INCLUDES = -Ilibgraph -Itools
$(BUILD)/driver: $(BUILD)/objects/tests/fuzz/driver.o $(BUILD)/libtool.a $(BUILD)/libgraph.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=stat -o $@ $^ -ljansson $(GRAPH_LIBS)

C_FILES := $(wildcard libgraph/*/*.[ch] libgraph/include/*/*.h svl-lua/*.[ch] tools/*.[ch] tests/*/*.[ch] examples/*/*.c)
SHELL_FILES := .ci/run tests/run $(wildcard tests/*/*.sh tests/*/*.bash examples/*/*.sh tools/*.sh tools/*.bash)
STRICT_WARNINGS := -Werror -Wundef -Wwrite-strings -Wold-style-definition -Wredundant-decls -Wpointer-arith
LINTS := lint-format lint-tidy lint-lua lint-python lint-shell lint-manual lint-warnings lint-types

.PHONY: lint $(LINTS)
lint: $(LINTS)
$(LINTS): | $(AFTER_SETUP)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

# The static analyzer takes most of the time. This is the depth of its own shallow mode.
ANALYZED_PATHS := 75000
lint-tidy:
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(CORES) -I FILE clang-tidy --quiet FILE -- \
	    $(LANGUAGE) $(ALGORITHM_VERSION) -Ilibgraph -Isvl-lua -Itools -Itests $(LUA_CFLAGS:-I%=-isystem%) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZED_PATHS)

lint-lua:
	luacheck --quiet svl-lua examples tests

lint-python:
	pyflakes3 tests/fuzz/run tests/bench/run tests/bench/*.py tests/cli/*.py

lint-shell:
	shellcheck --external-sources $(SHELL_FILES)

# Below the level of a warning, mandoc asks that the pages be installed already.
lint-manual:
	mandoc -Tlint -Wwarning man/*

lint-warnings:
	@$(MAKE) --silent BUILD=$(BUILD)/strict CFLAGS='-O2 $(STRICT_WARNINGS)' $(TOOLS:$(BUILD)/%=$(BUILD)/strict/%)

# Debian has no lua-language-server, and conda-forge does.
lint-types: export PATH := $(PATH):$(abspath $(BUILD))/lua-language-server/bin
lint-types:
	@command -v lua-language-server >/dev/null || ! command -v micromamba >/dev/null || \
	    micromamba create -q -y -p "$(abspath $(BUILD))/lua-language-server" -c conda-forge lua-language-server
	@if command -v lua-language-server >/dev/null; then \
	    mkdir -p $(BUILD)/types/meta && lua-language-server --check=. --checklevel=Warning \
	        --logpath="$(abspath $(BUILD))/types" --metapath="$(abspath $(BUILD))/types/meta"; \
	else \
	    echo "Lua's types are NOT checked: that needs lua-language-server, or micromamba to install it"; \
	fi

-include $(wildcard $(foreach tree,objects shared,$(BUILD)/$(tree)/*/*.d $(BUILD)/$(tree)/*/*/*.d))
