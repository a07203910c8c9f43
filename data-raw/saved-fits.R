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
log <- cbind(judge$cells[1:2], time = sample(3, nrow(judge$cells), TRUE))
fits <- list(
  skill = short(fit_skill, judge),
  exam = short(fit_skill, exam_data(1 * (games > 3))),
  periods = short(fit_skill, skill_data(log), period = 2),
  sparse = short(fit_sparse, y ~ ., table),
  skip = short(fit_skill, judge, attempts = "skip"),
  binomial = short(fit_sparse, I(y > 0) ~ ., table),
  point_mass = short(
    fit_sparse,
    y ~ .,
    table,
    prior_horseshoe(point_mass = TRUE)
  ),
  multinomial = short(fit_mixture, games, 2, "multinomial"),
  poisson = short(fit_mixture, rpois(20, c(3, 15)), 2, "poisson"),
  negative_binomial = short(fit_mixture, rpois(20, c(3, 15))),
  dirichlet_multinomial = short(fit_mixture, games[1:12, ], 2),
  categorical = short(fit_mixture, table[c("x", "z", "y")] > 0, 2),
  gaussian = short(fit_mixture, table[c("x", "z")], 2),
  wide = short(fit_sparse, matrix(rnorm(96), 8) + 3 * (1:8), table$y[1:8])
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
