# make deps demo    install what is missing, build, and print an example's report
# make deps test    run the tests
# docs/architecture.md lists the other targets.

VERSION := 1.0.0
BUILD ?= build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers
LANGUAGE := -std=c17 -D_GNU_SOURCE -DPROFSUM_VERSION='"$(VERSION)"' -I.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(if $(WERROR),-Werror) -pthread $(CPPFLAGS) $(CFLAGS)
LIBRARIES := -lcsv -lpcre2-8 -lcjson -lz -lisal -lzstd -ldw -lelf -liberty -lm
SANITIZE := -Og -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^

BUILD_PACKAGES := gcc libc6-dev libcsv-dev libpcre2-dev libcjson-dev zlib1g-dev libzstd-dev \
	libisal-dev libdw-dev libelf-dev libiberty-dev
TEST_PACKAGES := libcmocka-dev binutils curl gh groff-base jq cmark-gfm nodejs openssl python3 procps git valgrind wrk zstd locales
LINT_PACKAGES := clang clang-format clang-tidy cppcheck shellcheck black flake8 mypy

SOURCES := $(sort $(wildcard base/*.c classify/*.c summarize/*/*.c summarize/*/*/*.c))
EMBEDDED := $(sort $(wildcard collectors/*.* rules/* templates/*))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_SUPPORT := $(BUILD)/tests/unit/support.o
PROGRAM := $(BUILD)/profsum

# When `deps` is among the goals, nothing else starts before it, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
NEEDED_PACKAGES := $(BUILD_PACKAGES) \
	$(if $(filter-out deps all demo install dist deb,$(MAKECMDGOALS)),$(TEST_PACKAGES)) \
	$(if $(filter deb,$(MAKECMDGOALS)),dpkg-dev) \
	$(if $(filter lint% format,$(MAKECMDGOALS)),$(LINT_PACKAGES))

.PHONY: all deps demo test test-unit test-cases test-scripts test-fuzz test-browser test-mcp \
	test-package test-recipes refresh sanitize sanitize-threads coverage fuzz bench install uninstall dist deb \
	format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAM)

deps:
	@tools/deps.sh $(NEEDED_PACKAGES)

demo: $(PROGRAM)
	@$(PROGRAM) examples/proxies --rules examples/proxies.rules

clean:
	rm -rf $(BUILD)

# Building

$(PROGRAM): $(BUILD)/summarize/main.o $(OBJECTS)
	@echo "LD $@"
	@$(LINK) $(LIBRARIES)

$(BUILD)/%.o: %.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/embedded_files.c: tools/embed.sh $(EMBEDDED) collectors rules templates
	@mkdir -p $(@D)
	@tools/embed.sh $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c | $(AFTER_DEPS)
	@$(COMPILE) -c -o $@ $<

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)

# Testing

CASES := $(shell grep -l '^```console' tests/cases/*.md docs/*.md README.md examples/README.md)

test: test-unit test-cases test-scripts test-fuzz

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(TEST_SUPPORT) $(OBJECTS)
	@$(LINK) $(LIBRARIES) -lcmocka

$(BUILD)/tests/unit/simulation_test: $(BUILD)/tests/unit/simulation.o
$(BUILD)/tests/unit/causes_test: $(BUILD)/tests/unit/call_trees.o

# SKIP names unit tests and scripts to leave out, such as 'suite_test action.sh'.
SKIPPED := $(addprefix %/,$(SKIP))

test-unit: $(filter-out $(SKIPPED),$(UNIT_TESTS))
	@for test in $^; do $$test || exit; done

# Each file is a goal of its own, such as run/tests/cases/gates.md, so that -j shares them out.
test-cases: $(CASES:%=run/%)
test-scripts: $(patsubst %,run/%,$(filter-out $(SKIPPED),$(wildcard tests/scripts/*.sh)))

run/%.md: $(PROGRAM)
	@printf '%s: ' $*.md && tests/run-cases.sh $(PROGRAM) $*.md

run/%.sh: $(PROGRAM)
	@PROFSUM=$(abspath $(PROGRAM)) $*.sh

# Without libFuzzer, a fuzz target replays the files it is given.
FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_MAIN ?= $(BUILD)/tests/fuzz/replay.o

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/report.o $(FUZZ_MAIN) $(OBJECTS)
	@$(LINK) $(LIBRARIES)

.PHONY: fuzz-targets
fuzz-targets: $(FUZZ_TARGETS)

test-fuzz: fuzz-targets
	@tests/fuzz/replay.sh $(BUILD)/tests/fuzz

fuzz: | $(AFTER_DEPS)
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang FUZZ_MAIN= LDFLAGS=-fsanitize=fuzzer fuzz-targets \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	tests/fuzz/run.sh $(BUILD)/fuzz/tests/fuzz $(FUZZ)

test-browser: $(PROGRAM)
	@tests/browser/run.sh $(abspath $(PROGRAM))

test-mcp: $(PROGRAM)
	@tests/mcp/run.sh $(abspath $(PROGRAM))

test-recipes: $(PROGRAM)
	@MAKEFLAGS= tests/recipes/run.sh $(abspath $(PROGRAM))

test-package:
	@MAKEFLAGS= tests/package/run.sh

bench: $(PROGRAM)
	@tests/bench/speed.sh $(abspath $(PROGRAM)) $(INPUTS)
	@echo
	@tests/bench/growth.sh $(abspath $(PROGRAM))
	@echo
	@tests/bench/history.sh $(abspath $(PROGRAM))
	@echo
	@tests/bench/suites.sh $(abspath $(PROGRAM))
	@echo
	@tests/bench/perf_data.sh $(abspath $(PROGRAM))

.PHONY: bench-verdicts
bench-verdicts: $(PROGRAM)
	@tests/bench/verdicts/run.sh $(PROGRAM) $(PARTS)

coverage: | $(AFTER_DEPS)
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage -fprofile-update=atomic' test
	@tools/coverage.sh $(BUILD)/coverage

# Rewrites the expected output of the cases; read the diff before committing it.
refresh: $(PROGRAM)
	@$(PROGRAM) examples/proxies --rules examples/proxies.rules --markdown examples/proxies.md >/dev/null
	@tests/run-cases.sh --refresh $(PROGRAM) $(filter-out tests/cases/manual.md,$(CASES))
	@PROFSUM=$(abspath $(PROGRAM)) tests/scripts/golden.sh --refresh

WITH_SANITIZERS = BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'
WITH_THREAD_SANITIZER = BUILD=$(BUILD)/threads CFLAGS='-g1 -fsanitize=thread'

.PHONY: sanitized-programs
sanitized-programs: | $(AFTER_DEPS)
	$(MAKE) $(WITH_SANITIZERS) all
	$(MAKE) $(WITH_THREAD_SANITIZER) all

sanitize: | $(AFTER_DEPS)
	$(MAKE) $(WITH_SANITIZERS) test

sanitize-threads: | $(AFTER_DEPS)
	$(MAKE) $(WITH_THREAD_SANITIZER) all
	@setarch -R tests/run-cases.sh $(BUILD)/threads/profsum tests/cases/parallel.md
	@TSAN_OPTIONS=halt_on_error=1 PROFSUM=$(abspath $(BUILD)/threads/profsum) setarch -R tests/scripts/mcp.sh

# Shipping

PREFIX ?= /usr/local

install: $(PROGRAM)
	@packaging/install.sh install $(PROGRAM) '$(DESTDIR)' '$(PREFIX)'

uninstall:
	@packaging/install.sh uninstall $(PROGRAM) '$(DESTDIR)' '$(PREFIX)'

dist:
	@packaging/dist.sh $(VERSION) $(BUILD)

deb: $(PROGRAM)
	@packaging/deb.sh $(VERSION) $(PROGRAM) $(BUILD)

# Linting

C_FILES := $(sort $(shell find base classify summarize tests examples -name '*.[ch]' -not -path '*/node_modules/*'))
SCRIPTS := $(sort $(shell find . -name '*.sh' -not -path './build/*' -not -path '*/node_modules/*') $(wildcard .ci/run))
PYTHON_FILES := $(sort $(shell find collectors tests examples -name '*.py' -not -path '*/node_modules/*'))
TIDIED := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out examples/% tests/fixtures/%,$(filter %.c,$(C_FILES))))

.PHONY: lint lint-format lint-cppcheck lint-shell lint-python lint-web lint-workflows lint-includes
lint: lint-format lint-cppcheck lint-shell lint-python lint-includes $(TIDIED)

format: | $(AFTER_DEPS)
	@clang-format -i $(C_FILES)

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run --Werror $(C_FILES)

lint-cppcheck: | $(AFTER_DEPS)
	@cppcheck --quiet --error-exitcode=1 --std=c11 --enable=warning,performance,portability \
		--inline-suppr -DPROFSUM_VERSION='"0"' -I. $(filter %.c,$(C_FILES))

lint-shell: | $(AFTER_DEPS)
	shellcheck -x $(SCRIPTS)

lint-python: | $(AFTER_DEPS)
	black --quiet --check --line-length 100 $(PYTHON_FILES)
	flake8 --max-line-length 100 --extend-ignore E203 $(PYTHON_FILES)
	mypy --cache-dir $(BUILD)/mypy --scripts-are-modules --explicit-package-bases $(PYTHON_FILES)

lint-web:
	tools/lint-web.sh

lint-workflows:
	tools/lint-workflows.sh

lint-includes: $(BUILD)/summarize/main.o $(OBJECTS)
	@tools/check-includes.sh $^

$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES)) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
