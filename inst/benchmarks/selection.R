# Selection beside projpred and susieR, on SETS data sets of each size. projpred
# is slow, so it runs on the first PROJPRED of them, and cross-validates its
# search on one alone, and only if TIMED is set.

library(hmcfit)
source("inst/benchmarks/stan.R")
source("inst/benchmarks/regression-data.R")
sets <- as.integer(Sys.getenv("SETS", "300"))
with_projpred <- as.integer(Sys.getenv("PROJPRED", "30"))

# Each of `groups` is a chosen column, and then any that the method offers in
# its place. A true column is found by a chosen neighbour, or by a group that
# has it.
judge_selection <- function(groups, true) {
  count <- function(finds) {
    found <- sum(vapply(true, \(own) any(vapply(groups, finds, NA, own)), NA))
    false <- max(length(groups) - found, 0)
    c(exact = found == length(true) && false == 0, found = found, false = false)
  }
  c(
    neighbour = count(function(group, own) abs(group[1] - own) <= 1),
    group = count(function(group, own) own %in% group)
  )
}

by_projpred <- function(fit, data, table, validates, seed) {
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
        validate_search = validates,
        verbose = FALSE,
        seed = seed
      )
    )
  )
  size <- min(suppressWarnings(projpred::suggest_size(search)), 8, na.rm = TRUE)
  if (validates) {
    cat("cv_varsel():", cpu_seconds(theirs), "seconds\n")
  }
  projpred::solution_terms(search)[seq_len(size)]
}

compare_selection <- function(seed, n, p, rho) {
  set.seed(seed)
  data <- simulate_family("gaussian", n, p, c(1, -0.8, 0.6, 0.5), rho)
  table <- data.frame(y = data$y, data$x)
  fit <- suppressWarnings(fit_sparse(y ~ ., table, cores = 1))
  index <- function(names) lapply(names, match, names(table)[-1])
  ours <- system.time(path <- selection_path(fit))
  if (seed == 1) {
    cat("selection_path():", cpu_seconds(ours), "seconds\n")
  }
  path <- path[path$selected, ]
  susie <- susieR::susie(data$x, data$y)
  validates <- seed == 1 && p < n && nzchar(Sys.getenv("TIMED"))
  groups <- list(
    hmcfit = index(Map(c, path$term, strsplit(path$equivalents, ", "))),
    susieR = lapply(susie$sets$cs, function(set) set[order(-susie$pip[set])]),
    projpred = if (seed <= with_projpred) {
      index(by_projpred(fit, data, table, validates, seed))
    }
  )
  sapply(groups, judge_selection, data$at)
}

for (case in list(c(100, 30, 0.7), c(80, 200, 0.5))) {
  cat("\nRows, columns, correlation:", case, "\n")
  found <- sapply(
    seq_len(sets),
    compare_selection,
    case[1],
    case[2],
    case[3],
    simplify = "array"
  )
  print(round(t(rowMeans(found[, 1:2, ], dims = 2)), 3))
  cat("Standard errors of the differences:\n")
  print(round(apply(found[, 1, ] - found[, 2, ], 1, sd) / sqrt(sets), 3))
  cat("Beside projpred:\n")
  print(round(
    t(rowMeans(found[, , seq_len(with_projpred), drop = FALSE], dims = 2)),
    2
  ))
}
