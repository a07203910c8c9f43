# Runs the tests against the installed package; an argument filters the files.
# HMCFIT_TESTS names the kinds to run, and a test's first line says its kind.
# The counts are added to the file that HMCFIT_TALLY names, if it names one.
Sys.setenv(NOT_CRAN = "true")
kinds <- switch(
  Sys.getenv("HMCFIT_TESTS"),
  long = "long",
  newest = c("short", "newest"),
  "short"
)
folder <- "tests/testthat"

helpers <- new.env(parent = asNamespace("hmcfit"))
helpers$test_that <- function(desc, code) {
  code <- substitute(code)
  kind <- switch(
    deparse(code[[2]])[1],
    "skip_long()" = "long",
    "skip_unless_newest()" = "newest",
    "short"
  )
  if (kind %in% kinds) {
    eval(bquote(testthat::test_that(.(desc), .(code))), parent.frame())
  }
}
results <- as.data.frame(testthat::test_dir(
  folder,
  env = helpers,
  package = "hmcfit",
  load_package = "installed",
  reporter = "summary",
  # A run of every file would delete the snapshots that its tests did not use.
  filter = c(commandArgs(TRUE), if ("long" %in% kinds) "^(?!figures)", ".")[1],
  perl = TRUE,
  stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
# A skip in CI would hide a missing data set or package.
if (nzchar(Sys.getenv("CI"))) {
  failed <- failed | results$skipped
}
skipped <- results$skipped & !failed
counts <- c(sum(!failed & !skipped), sum(failed))
if (nzchar(Sys.getenv("HMCFIT_TALLY"))) {
  cat(counts, "\n", file = Sys.getenv("HMCFIT_TALLY"), append = TRUE)
}
cat(sprintf(
  "%d passed, %d failed%s\n",
  counts[1],
  counts[2],
  if (any(skipped)) sprintf(", %d skipped", sum(skipped)) else ""
))
quit(status = any(failed))
