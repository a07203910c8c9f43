# Whether the defaults tell the truth with 100 rows and many more columns. SETS
# sets how many data sets. Effects have one sign, so that they add up along the
# columns' common factors.

library(hmcfit)
sets <- seq_len(as.integer(Sys.getenv("SETS", "16")))

independent <- function(p) matrix(rnorm(1100 * p), 1100)
designs <- list(
  "500 independent columns" = function() independent(500),
  "2,000 independent columns" = function() independent(2000),
  "500 with one common factor" = function() {
    independent(500) + 0.5 * rnorm(1100)
  },
  "500 in ten correlated blocks" = function() {
    (independent(500) + independent(10)[, rep(1:10, each = 50)]) / sqrt(2)
  }
)
truths <- list(
  "5 large" = rep(2, 5),
  "5 small" = rep(0.5, 5),
  "20 large" = rep(1, 20),
  decaying = 2 / 1:200,
  "100 tiny" = rep(0.1, 100)
)
wide_checks <- function(design, beta, seed) {
  set.seed(seed)
  x <- design()
  y <- drop(x[, seq_along(beta)] %*% beta) + rnorm(1100)
  table <- data.frame(y, x)
  fit <- suppressWarnings(fit_sparse(
    y ~ .,
    table[1:100, ],
    chains = 2,
    iter = 700,
    warmup = 200
  ))
  new <- table[-(1:100), ]
  bounds <- predict(fit, new, interval = "prediction")
  estimate <- suppressWarnings(loo::loo(fit, refits = 3))$estimates[
    "elpd_loo",
  ]
  on_new <- 100 * mean(log(colMeans(exp(rstantools::log_lik(fit, new)))))
  c(
    sigma_held = prod(
      quantile(extract(fit, "sigma")$sigma, c(0.025, 0.975)) - 1
    ) <
      0,
    new_held = mean(new$y > bounds[, "lwr"] & new$y < bounds[, "upr"]),
    rmse = sqrt(mean((new$y - bounds[, "fit"])^2)),
    loo_error_in_se = (estimate[[1]] - on_new) / estimate[[2]]
  )
}
for (name in names(designs)) {
  cat("\n", name, "\n")
  print(round(
    digits = 3,
    sapply(truths, function(beta) {
      rowMeans(sapply(sets, wide_checks, design = designs[[name]], beta = beta))
    })
  ))
}
