# Runs the tests against the installed package; an argument filters the files.
Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "hmcfit",
  load_package = "installed",
  reporter = "summary",
  filter = if (length(commandArgs(TRUE))) commandArgs(TRUE),
  stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
# A skip in CI would hide a missing data set or package.
if (nzchar(Sys.getenv("CI"))) {
  failed <- failed | results$skipped
}
skipped <- results$skipped & !failed
cat(sprintf(
  "%d passed, %d failed%s\n",
  sum(!failed & !skipped),
  sum(failed),
  if (any(skipped)) sprintf(", %d skipped", sum(skipped)) else ""
))
quit(status = any(failed))
