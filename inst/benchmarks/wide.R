# Whether the defaults tell the truth with 100 rows and many more columns. SETS
# sets how many data sets.

library(hmcfit)
sets <- seq_len(as.integer(Sys.getenv("SETS", "16")))

truths <- list(
  "5 large" = rep(2, 5),
  "5 small" = rep(0.5, 5),
  "20 large" = rep(1, 20),
  decaying = 2 / 1:200
)
wide_checks <- function(p, beta, seed) {
  set.seed(seed)
  x <- matrix(rnorm(1100 * p), 1100)
  y <- drop(x[, seq_along(beta)] %*% (beta * (-1)^seq_along(beta))) +
    rnorm(1100)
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
for (p in c(500, 2000)) {
  cat("\n", p, "columns\n")
  print(round(
    digits = 3,
    sapply(truths, function(beta) {
      rowMeans(sapply(sets, wide_checks, p = p, beta = beta))
    })
  ))
}
