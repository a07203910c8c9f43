#!/bin/sh
# Runs a command with the newest R for which conda-forge has built our packages.
set -eu
sh tools/install-conda.sh "$HMCFIT_NEW_R_ENV" r-base r-bayesplot r-bit64 r-brms \
  r-broom r-callr r-cli r-coda r-collapse r-data.table r-dplyr r-emmeans r-future \
  r-ggdist r-ggplot2 r-jsonlite r-knitr r-loo r-lpsolve r-marginaleffects r-mirt \
  r-modelsummary r-openxlsx r-parallelly r-posterior r-readxl r-rmarkdown r-rstan \
  r-rstantools r-testthat r-tidyr r-utf8 r-vdiffr
export PATH="$HMCFIT_NEW_R_ENV/bin:$PATH" CRAN_LIBRARY="$HMCFIT_NEW_R_ENV/cran"
export R_LIBS="$PWD/out/newest/library:$CRAN_LIBRARY"
mkdir -p "$CRAN_LIBRARY"
Rscript -e 'wanted <- c("label.switching", "loo", "poLCA", "tidybayes")' \
  -e 'missing <- setdiff(wanted, dir(Sys.getenv("CRAN_LIBRARY")))' \
  -e 'if (length(missing)) chooseCRANmirror(ind = 1)' \
  -e 'if (length(missing)) install.packages(missing, Sys.getenv("CRAN_LIBRARY"))'
"$@"
