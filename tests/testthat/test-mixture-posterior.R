test_that("the density and gradient match plain R", {
  counts <- c(0, 3, 3, 12, 7, 0, 25)
  fits <- list(
    raw_fit(
      dice,
      3,
      prior_theta = 1:6 / 2,
      prior_pi = 2,
      weights = rep(0:3, 10),
      iter = 20
    ),
    raw_fit(
      counts,
      3,
      exposure = c(1, 2, 2, 3, 0.5, 1, 4),
      prior_lambda = c(2, 0.3),
      iter = 20
    ),
    raw_fit(counts, 1, prior_lambda = c(1, 1), iter = 20)
  )
  plain <- function(fit, p) {
    options <- fit$options
    sum(
      fit$data$weights * log(rowSums(joint_probabilities(p, fit$data))),
      (options$prior_pi - 1) * log(p$pi),
      if (is.null(p$theta)) {
        dgamma(
          p$lambda,
          options$prior_lambda[1],
          options$prior_lambda[2],
          log = TRUE
        )
      } else {
        (options$prior_theta - 1) * log(t(p$theta))
      }
    )
  }
  withr::local_seed(1)
  for (fit in fits) {
    points <- replicate(3, rnorm(get_num_upars(fit)), simplify = FALSE)
    on_each_path({
      gaps <- vapply(
        points,
        function(u) {
          log_prob(fit, u, FALSE) - plain(fit, constrain_pars(fit, u))
        },
        0
      )
      expect_lt(diff(range(gaps)), 1e-8)
      for (adjust in c(TRUE, FALSE)) {
        slope <- numeric_gradient(
          function(u) log_prob(fit, u, adjust),
          points[[1]]
        )
        expect_lt(
          relative_gap(grad_log_prob(fit, points[[1]], adjust), slope),
          1e-6
        )
      }
    })
    p <- constrain_pars(fit, points[[1]])
    expect_equal(unconstrain_pars(fit, p), points[[1]])
    expect_equal(p$u, unname(proportions(joint_probabilities(p, fit$data), 1)))
  }
})

# Every allocation of the rows, with the parameters integrated out.
# `log_marginal` takes the rows of one component.
enumerate <- function(rows, k, log_marginal) {
  z <- as.matrix(expand.grid(rep(list(seq_len(k)), rows)))
  weight <- apply(z, 1, function(own) {
    exp(
      sum(vapply(
        seq_len(k),
        function(label) {
          lgamma(1 + sum(own == label)) + log_marginal(which(own == label))
        },
        0
      )) -
        lgamma(k + rows)
    )
  })
  list(z = z, weight = weight)
}

# The last row is left out of the fit, to be predicted.
expect_enumeration <- function(fit_to, rows, k, log_marginal, log_lik_of_last) {
  fitted <- enumerate(rows - 1, k, log_marginal)
  pairs <- combn(rows - 1, 2)
  together <- apply(pairs, 2, function(pair) {
    weighted.mean(fitted$z[, pair[1]] == fitted$z[, pair[2]], fitted$weight)
  })
  density <- sum(enumerate(rows, k, log_marginal)$weight) / sum(fitted$weight)
  for (algorithm in c("auto", "nuts")) {
    fit <- fit_to(algorithm = algorithm, iter = 6000)
    expect_means(
      sharing_chances(extract(fit, "u")$u, pairs),
      together,
      chains = 4
    )
    expect_means(exp(log_lik_of_last(fit)), density, chains = 4)
  }
}

test_that("multinomial posteriors match exact enumeration", {
  x <- rbind(
    c(4, 0, 1),
    c(3, 1, 0),
    c(0, 5, 1),
    c(0, 5, 1),
    c(1, 1, 3),
    c(2, 1, 0)
  )
  log_beta <- function(a) sum(lgamma(a)) - lgamma(sum(a))
  for (alpha in c(1, 0.3)) {
    expect_enumeration(
      function(...) raw_fit(x[-6, ], 3, prior_theta = alpha, ...),
      6,
      3,
      function(rows) {
        own <- x[rows, , drop = FALSE]
        log_beta(colSums(own) + alpha) -
          log_beta(rep(alpha, 3)) +
          sum(lfactorial(rowSums(own)), -lfactorial(own))
      },
      function(fit) {
        mixture_log_lik(fit, new_observations(fit$data, x[6, ], NULL))
      }
    )
  }
})

test_that("Poisson posteriors match exact enumeration", {
  x <- c(0, 1, 9, 4, 4, 14, 6)
  exposure <- c(1, 2, 1, 0.5, 0.5, 3, 2)
  expect_enumeration(
    function(...) raw_fit(x[-7], 2, exposure = exposure[-7], ...),
    7,
    2,
    function(rows) {
      shape <- 1 + sum(x[rows])
      log(1 / 9) +
        lgamma(shape) -
        shape * log(1 / 9 + sum(exposure[rows])) +
        sum(x[rows] * log(exposure[rows]) - lfactorial(x[rows]))
    },
    function(fit) {
      mixture_log_lik(fit, new_observations(fit$data, x[7], exposure[7]))
    }
  )
})

test_that("large frequency weights give NUTS's posterior", {
  days <- round(5000 * (0.3 * dpois(0:25, 3) + 0.7 * dpois(0:25, 9)))
  fits <- lapply(c("auto", "nuts"), function(algorithm) {
    post_mixture(
      0:25,
      2,
      weights = days,
      algorithm = algorithm,
      iter = 6000,
      seed = 1
    )
  })
  expect_same_posterior(
    as.array(fits[[1]], c("lambda", "pi")),
    as.array(fits[[2]], c("lambda", "pi"))
  )
  expect_identical(
    as.array(post_mixture(rep(0:25, days), 2, iter = 6000, seed = 1), "lambda"),
    as.array(fits[[1]], "lambda")
  )
})

test_that("the dice come out right, and the same way, for 20 seeds", {
  truth <- attr(dice, "truth")
  ideal <- joint_probabilities(
    list(pi = c(0.75, 0.25), theta = attr(dice, "theta")),
    list(family = "multinomial", x = dice)
  )
  ideal_errors <- sum(max.col(ideal) != as.integer(truth))
  for (seed in 1:20) {
    fit <- post_mixture(dice, 2, seed = seed)
    expect_lte(convergence(fit)$rhat, 1.01)
    # Estimating the dice may cost up to a binomial sd more errors.
    expect_lte(
      sum(mixture_clusters(fit) != as.integer(truth)),
      ideal_errors + ceiling(sqrt(ideal_errors + 1))
    )
  }
})

test_that("the real data sets sit near their maximum likelihood", {
  expect_near <- function(fit, name, values) {
    table <- summary(fit, name)$summary
    expect_true(all(values > table[, "2.5%"] & values < table[, "97.5%"]))
  }
  quakes <- post_mixture(read_mixture("earthquakes")$count, 2, seed = 1)
  expect_near(quakes, c("lambda", "pi"), c(15.777, 26.840, 0.676, 0.324))
  notices <- read_mixture("death_notices")
  notices <- post_mixture(notices$deaths, 2, weights = notices$days, seed = 1)
  expect_near(notices, c("lambda", "pi"), c(1.256, 2.663, 0.360, 0.640))
  expect_near(
    post_mixture(read_mixture("water_level"), 3, seed = 1),
    "pi",
    c(0.437, 0.396, 0.166)
  )
})

test_that("Hamilton's papers are one component for 20 seeds", {
  papers <- read_mixture("federalist")
  for (seed in 1:20) {
    clusters <- mixture_clusters(post_mixture(papers[-(1:2)], 2, seed = seed))
    expect_identical(unname(clusters == 1), papers$author %in% "Hamilton")
  }
})
