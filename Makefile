# Everything that these targets build or install from CRAN goes in out/.
export R_LIBS := $(CURDIR)/out/library$(if $(R_LIBS),:$(R_LIBS))
export HMCFIT_DATA ?= $(realpath ../shared/data)
export HMCFIT_REFERENCE ?= $(realpath ../shared/reference)
export HMCFIT_STAN_ENV ?= $(HOME)/.cache/hmcfit/cmdstan
export HMCFIT_NEW_R_ENV ?= $(HOME)/.cache/hmcfit/r
# R runs a make of its own, which fails if told of job slots that it cannot reach.
unexport MAKEFLAGS

C_SOURCES = $(wildcard src/*.c src/*/*.c)
C_BENCHMARKS = $(wildcard inst/benchmarks/*.c)
C_HEADERS = $(wildcard src/*.h src/*/*.h)
C_FLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -Isrc \
  -isystem $(shell Rscript -e 'cat(R.home("include"))')
C_WARNINGS = -Wall -Wextra -Wconversion -Wpedantic -Wshadow \
  -Wstrict-prototypes -Wmissing-prototypes -Werror
BENCH ?= skill sparse mixture
VIGNETTES ?= $(wildcard vignettes/*.Rmd.orig)

.PHONY: demo test test-long test-newest lint check unit calibrate sanitize check-widely cross arm bench \
  fuzz bench-exams vignettes generate install tools

demo: install
	Rscript tools/demo.R

test: lint check unit

lint: tools
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS) $(C_BENCHMARKS)
	@$(CC) $(C_FLAGS) $(C_WARNINGS) -fsyntax-only $(C_SOURCES)
	@echo $(C_SOURCES) | xargs -n 8 -P 2 \
	  sh -c 'clang-tidy --quiet "$$@" -- $(C_FLAGS) -fno-caret-diagnostics' clang-tidy
	@Rscript tools/check-layers.R
	Rscript tools/lint.R

check: tools
	sh tools/check.sh --no-tests

unit: tools
	Rscript tools/run-tests.R

test-long: tools
	HMCFIT_TESTS=long Rscript tools/run-tests.R

test-newest: tools
	sh tools/use-newest-r.sh sh tools/install-copy.sh newest
	HMCFIT_TESTS=newest sh tools/use-newest-r.sh Rscript tools/run-tests.R

calibrate: tools
	sh tools/calibrate.sh

sanitize: tools
	sh tools/sanitize.sh

fuzz: install
	Rscript tools/fuzz.R $(wildcard ../shared/cases)

check-widely: tools
	sh tools/check-widely.sh
	sh tools/use-newest-r.sh sh tools/check-widely.sh

cross:
	@sh tools/cross-compile.sh $(C_FLAGS) $(C_WARNINGS)

arm: install
	sh tools/test-on-arm.sh

bench: install
	sh tools/install-conda.sh "$(HMCFIT_STAN_ENV)" cmdstan
	Rscript tools/install-packages.R bench
	for name in $(BENCH); do Rscript inst/benchmarks/$$name.R || exit 1; done

bench-exams:
	sh tools/use-newest-r.sh sh tools/install-copy.sh newest
	sh tools/use-newest-r.sh Rscript inst/benchmarks/exams.R

vignettes: tools
	Rscript tools/knit-vignettes.R $(VIGNETTES)

generate: tools
	Rscript tools/write-makevars.R
	Rscript -e 'roxygen2::roxygenise(load_code = "source")'
	@clang-format -i $(C_SOURCES) $(C_HEADERS) $(C_BENCHMARKS)

install:
	sh tools/install-system.sh Rscript:r-base-core cc:r-base-dev
	Rscript tools/install-packages.R run
	MAKEFLAGS=-j2 R CMD INSTALL --library=out/library .

tools: install
	sh tools/install-system.sh clang-format clang-tidy pandoc qpdf
	Rscript tools/install-packages.R test
