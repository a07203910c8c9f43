# Saves a small fit of each kind, with its answers, for later versions to open.
# Run it once for each new format.

library(hmcfit)
set.seed(1)

short <- function(fitter, ...) {
  suppressWarnings(fitter(..., chains = 2, iter = 230, warmup = 200, seed = 1))
}

games <- simulate_dice()
judge <- simulate_judge(25, 15)
table <- data.frame(x = rnorm(20), z = rnorm(20), group = gl(2, 10))
table$y <- 2 * table$x + rnorm(20)
fits <- list(
  skill = short(fit_skill, judge),
  sparse = short(fit_sparse, y ~ ., table),
  multinomial = short(fit_mixture, games, 2),
  poisson = short(fit_mixture, rpois(20, c(3, 15)), 2)
)
answers <- lapply(fits, function(fit) {
  list(
    draws = extract(fit),
    summary = summary(fit)$summary,
    log_lik = rstantools::log_lik(fit),
    log_prob = log_prob(fit, numeric(get_num_upars(fit)))
  )
})

file <- sprintf("tests/testthat/saved/format-%d.rds", fits$skill$format)
stopifnot(!file.exists(file))
saveRDS(
  list(judge = judge, fits = fits, answers = answers),
  file,
  compress = "xz"
)
