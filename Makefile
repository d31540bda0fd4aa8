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
LIBRARIES := -lcsv -lpcre2-8 -lcjson -lz -liberty -lm
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^

BUILD_PACKAGES := gcc libc6-dev libcsv-dev libpcre2-dev libcjson-dev zlib1g-dev libiberty-dev
TEST_PACKAGES := libcmocka-dev binutils curl jq cmark-gfm python3
LINT_PACKAGES := clang clang-format clang-tidy cppcheck shellcheck

SOURCES := $(sort $(wildcard base/*.c classify/*.c summarize/*/*.c))
EMBEDDED := $(sort $(wildcard rules/* templates/*))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_SUPPORT := $(BUILD)/tests/unit/support.o
PROGRAM := $(BUILD)/profsum

# When `deps` is among the goals, nothing else starts before it, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
NEEDED_PACKAGES := $(BUILD_PACKAGES) \
	$(if $(filter-out deps all demo install dist deb,$(MAKECMDGOALS)),$(TEST_PACKAGES)) \
	$(if $(filter lint% format,$(MAKECMDGOALS)),$(LINT_PACKAGES))

.PHONY: all deps demo test test-unit test-cases test-scripts refresh sanitize format clean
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

$(BUILD)/embedded_files.c: tools/embed.sh $(EMBEDDED) rules templates
	@mkdir -p $(@D)
	@tools/embed.sh $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c | $(AFTER_DEPS)
	@$(COMPILE) -c -o $@ $<

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)

# Testing

CASES := $(wildcard tests/cases/*.md docs/*.md) README.md

test: test-unit test-cases test-scripts

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(TEST_SUPPORT) $(OBJECTS)
	@$(LINK) $(LIBRARIES) -lcmocka

test-unit: $(UNIT_TESTS)
	@for test in $^; do $$test || exit; done

test-cases: $(PROGRAM)
	@tests/run-cases.sh $(PROGRAM) $(CASES)

test-scripts: $(PROGRAM)
	@for script in tests/scripts/*.sh; do PROFSUM=$(abspath $(PROGRAM)) $$script || exit; done

# Rewrites the expected output of the cases; read the diff before committing it.
refresh: $(PROGRAM)
	@tests/run-cases.sh --refresh $(PROGRAM) $(CASES)

sanitize: | $(AFTER_DEPS)
	$(MAKE) BUILD=$(BUILD)/sanitize test \
		CFLAGS='-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

# Linting

C_FILES := $(sort $(shell find base classify summarize tests examples -name '*.[ch]' -not -path '*/node_modules/*'))
SCRIPTS := $(sort $(shell find . -name '*.sh' -not -path './build/*' -not -path '*/node_modules/*') $(wildcard .ci/run))
TIDIED := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out examples/% tests/fixtures/%,$(filter %.c,$(C_FILES))))

.PHONY: lint lint-format lint-cppcheck lint-shell lint-includes
lint: lint-format lint-cppcheck lint-shell lint-includes $(TIDIED)

format: | $(AFTER_DEPS)
	@clang-format -i $(C_FILES)

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run --Werror $(C_FILES)

lint-cppcheck: | $(AFTER_DEPS)
	@cppcheck --quiet --error-exitcode=1 --std=c11 --enable=warning,performance,portability \
		--inline-suppr -DPROFSUM_VERSION='"0"' -I. $(filter %.c,$(C_FILES))

lint-shell: | $(AFTER_DEPS)
	shellcheck -x $(SCRIPTS)

lint-includes:
	tools/check-includes.sh

$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES)) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
