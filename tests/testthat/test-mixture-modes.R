test_that("chains give each mode the weight that enumeration does", {
  x <- c(100, 100, 400, 400, 893, 893)
  z <- as.matrix(expand.grid(rep(list(1:2), 6)))
  log_weight <- apply(z, 1, function(own) {
    count <- tabulate(own, 2)
    shape <- 1 + c(sum(x[own == 1]), sum(x[own == 2]))
    sum(lfactorial(count), lgamma(shape), -shape * log(1 / 893 + count))
  })
  exact <- weighted.mean(z[, 1] == z[, 3], exp(log_weight - max(log_weight)))
  for (algorithm in c("auto", "nuts")) {
    u <- extract(raw_fit(x, 2, iter = 6000, algorithm = algorithm), "u")$u
    expect_means(sharing_chances(u, cbind(c(1, 3))), exact, chains = 4)
  }
})

test_that("an empty component gets the weight that enumeration gives it", {
  rows <- rbind(rep(c(112, 100), 5), rep(c(100, 112), 5))
  times <- c(13, 13)
  taken <- as.matrix(expand.grid(0:times[1], 0:times[2]))
  marginal <- function(taken) {
    shapes <- taken %*% rows + 1
    rowSums(lgamma(shapes)) -
      lgamma(rowSums(shapes)) +
      lfactorial(rowSums(taken))
  }
  logs <- marginal(taken) +
    marginal(t(times - t(taken))) +
    colSums(lchoose(times, t(taken)))
  chance <- proportions(exp(logs - max(logs)))
  size <- rowSums(taken)
  total <- sum(times)
  # Two groups are far likelier at their peak, but one has most of the mass.
  expect_gt(sum(chance[size %in% c(0, total)]), 0.5)
  fit <- unchecked(fit_mixture(
    rows,
    2,
    "multinomial",
    weights = times,
    observations = "rows",
    seed = 1
  ))
  pi <- as.array(fit, "pi")
  expect_means(
    pi[, , 1, drop = FALSE] * pi[, , 2, drop = FALSE],
    sum(chance * (size + 1) * (total - size + 1)) / (total + 2) / (total + 3)
  )
})

test_that("chains find one mode among many clusters in many dimensions", {
  withr::local_seed(1)
  group <- sample(8, 2000, TRUE)
  x <- matrix(rnorm(96, 0, 2), 8)[group, ] + rnorm(24000)
  fit <- unchecked(fit_mixture(x, 8, iter = 150, warmup = 50, seed = 1))
  expect_gt(sum(apply(table(mixture_clusters(fit), group), 1, max)), 1980)
})

# Two components for three clusters, of which either end may stand alone.
lone_end <- function(x, ...) {
  fit <- unchecked(fit_mixture(x, 2, relabel = "none", ...))
  pi <- as.array(fit, "pi")
  mu <- as.array(fit, "mu")
  sign(ifelse(pi[, , 1] < pi[, , 2], mu[, , 1], mu[, , 2]))
}

test_that("with many rows, modes are ranked by all of them", {
  withr::local_seed(1)
  for (side in c(-1, 1, -1, 1)) {
    half <- rnorm(15000, c(0, 6, 6))
    # Only the last rows break the symmetry.
    x <- sample(c(half, -half, rnorm(40, 6 * side, 0.1)))
    expect_equal(mean(lone_end(x, iter = 60, warmup = 30)), side)
  }
})

test_that("with many rows, chains jump between modes of equal weight", {
  withr::local_seed(1)
  half <- rnorm(1500, c(0, 6, 6))
  ends <- lone_end(c(half, -half))
  expect_true(all(abs(colMeans(ends)) < 1))
  expect_means(array(ends, c(dim(ends), 1)), 0)
})

test_that("three rows among thousands can be a cluster, and not an empty one", {
  withr::local_seed(1)
  theta <- matrix(rgamma(60, 1), 3)
  truth <- append(sample(rep(1:2, 4000)), c(3, 3, 3), 1)
  x <- t(sapply(truth, function(k) rmultinom(1, 200, theta[k, ])))
  fit <- unchecked(fit_mixture(x, 3, "multinomial", iter = 200))
  found <- max.col(mixture_membership(fit))
  expect_equal(sort(tabulate(found)), c(3, 4000, 4000))
  expect_null(cautions(fit))
})
