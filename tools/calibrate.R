# Simulation-based calibration of every case under both exact algorithms. With
# the argument `broken`, the first case must fail instead. CASES and ALGORITHMS
# are patterns of what to run.

helpers <- new.env(parent = asNamespace("hmcfit"))
invisible(testthat::source_test_helpers("tests/testthat", helpers))
broken <- "broken" %in% commandArgs(TRUE)
replications <- as.integer(Sys.getenv("REPLICATIONS", "200"))
cases <- helpers$calibration_cases()
runs <- expand.grid(
  algorithm = c("auto", "nuts"),
  case = names(cases),
  stringsAsFactors = FALSE
)
# A run has the same seed and threshold whichever others are chosen.
runs$seed <- seq_len(nrow(runs))
threshold <- 0.01 / nrow(runs)
runs <- runs[
  grepl(Sys.getenv("CASES"), runs$case) &
    grepl(Sys.getenv("ALGORITHMS"), runs$algorithm),
]
if (broken) {
  runs <- runs[runs$case == runs$case[1], ]
}

lengths <- list(
  auto = list(),
  nuts = list(
    iter = 1100,
    warmup = 300,
    control = list(adapt_delta = 0.97)
  )
)
results <- parallel::mclapply(
  seq_len(nrow(runs)),
  function(run) {
    set.seed(runs$seed[run])
    algorithm <- runs$algorithm[run]
    arguments <- list(
      cases[[runs$case[run]]],
      replications,
      algorithm = algorithm
    )
    ranks <- do.call(
      helpers$calibration_ranks,
      c(arguments, lengths[[algorithm]])
    )
    p_value <- helpers$calibration_p_value(ranks)
    message(runs$case[run], ", ", algorithm, ": ", signif(p_value, 2))
    data.frame(fits = nrow(ranks), p_value)
  },
  mc.cores = parallelly::availableCores(),
  mc.preschedule = FALSE
)

table <- cbind(runs[2:1], do.call(rbind, results))
table$uniform <- table$p_value > threshold
print(table, digits = 2, right = FALSE, row.names = FALSE)
quit(status = any(table$uniform == broken))
