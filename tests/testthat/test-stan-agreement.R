test_that("the mixture agrees with Stan on what labels do not touch", {
  skip_long()
  stan <- stan_dice_fit()
  pairs <- rbind(1:39, 2:40)
  label_free <- function(u, theta, pi) {
    odds <- exp(apply(theta, 2, function(own) log(own) %*% c(7, 6, 2, 2, 2, 1)))
    values <- cbind(sharing_chances(u, pairs), 1e13 * rowSums(pi * odds))
    array(values, c(nrow(values) / 4, 4, ncol(values)))
  }
  theirs <- lapply(
    c(u = "u", theta = "theta", pi = "pi"),
    ordered_draws,
    stanfit = stan
  )
  expect_same_posterior(
    do.call(label_free, extract(dice_fit(), names(theirs))),
    do.call(label_free, theirs)
  )
})

test_that("the horseshoe agrees with Stan on the diabetes data", {
  skip_long()
  data <- read_regression("diabetes")
  x <- data$x * sqrt(nrow(data$x))
  y <- drop(scale(data$y))
  stan <- stan_fit(
    "horseshoe_tuned",
    list(N = nrow(x), D = ncol(x), X = x, Y = y),
    iter = 4000,
    control = list(adapt_delta = 0.995)
  )
  pars <- c("alpha", "beta", "tau", "sigma")
  expect_same_posterior(
    as.array(fit_sparse(x, y, seed = 1), pars),
    as.array(stan, pars = pars)
  )
})
