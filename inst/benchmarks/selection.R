# Selection beside projpred and susieR. SETS sets how many data sets. projpred
# takes minutes to cross-validate its search, so it does that for the first
# alone.

library(hmcfit)
source("inst/benchmarks/stan.R")
source("inst/benchmarks/regression-data.R")
sets <- seq_len(as.integer(Sys.getenv("SETS", "10")))

# A neighbour of a true column stands in for it.
judge_selection <- function(chosen, true) {
  near <- abs(outer(chosen, true, `-`)) <= 1
  found <- sum(colSums(near) > 0)
  c(
    exact = found == length(true) && length(chosen) == found,
    found = found,
    false = length(chosen) - found
  )
}
compare_selection <- function(n, p, rho, seed) {
  set.seed(seed)
  data <- simulate_family("gaussian", n, p, c(1, -0.8, 0.6, 0.5), rho)
  table <- data.frame(y = data$y, data$x)
  fit <- suppressWarnings(fit_sparse(y ~ ., table, cores = 1))
  ours <- system.time(chosen <- select_variables(fit))
  draws <- as.matrix(fit, c("alpha", "beta", "sigma"))
  reference <- projpred::init_refmodel(
    draws,
    table,
    reformulate(names(table)[-1], "y"),
    gaussian(),
    ref_predfun = function(fit, newdata = NULL) {
      x <- if (is.null(newdata)) {
        data$x
      } else {
        as.matrix(newdata[names(table)[-1]])
      }
      cbind(1, x) %*% t(fit[, -ncol(fit)])
    },
    extract_model_data = function(
      object,
      newdata,
      wrhs = NULL,
      orhs = NULL,
      extract_y = TRUE
    ) {
      rows <- NROW(if (is.null(newdata)) table else newdata)
      list(
        y = if (extract_y) data$y,
        weights = rep(1, rows),
        offset = numeric(rows)
      )
    },
    dis = draws[, "sigma"],
    cvfun = identity
  )
  theirs <- system.time(
    search <- suppressWarnings(
      projpred::cv_varsel(
        reference,
        nterms_max = 8,
        validate_search = seed == 1 && p < n,
        verbose = FALSE,
        seed = seed
      )
    )
  )
  size <- min(suppressWarnings(projpred::suggest_size(search)), 8, na.rm = TRUE)
  susie <- susieR::susie(data$x, data$y)
  index <- function(names) match(names, names(table)[-1])
  rbind(
    hmcfit = c(
      judge_selection(index(chosen), data$at),
      seconds = cpu_seconds(ours)
    ),
    projpred = c(
      judge_selection(
        index(projpred::solution_terms(search)[seq_len(size)]),
        data$at
      ),
      cpu_seconds(theirs)
    ),
    susieR = c(
      judge_selection(
        vapply(susie$sets$cs, function(set) set[which.max(susie$pip[set])], 0),
        data$at
      ),
      NA
    )
  )
}
for (case in list(c(100, 30, 0.7), c(80, 200, 0.5))) {
  cat("\nRows, columns, correlation:", case, "\n")
  found <- lapply(
    sets,
    compare_selection,
    n = case[1],
    p = case[2],
    rho = case[3]
  )
  print(round(Reduce(`+`, found)[, 1:3] / length(sets), 3))
  print(found[[1]][1:2, "seconds"])
}
