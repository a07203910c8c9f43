family_examples <- withr::with_seed(1, {
  group <- rep(1:2, c(45, 25))
  answers <- data.frame(
    a = runif(70) < c(0.1, 0.9)[group],
    b = c("no", "yes", "maybe")[1 + rbinom(70, 2, c(0.15, 0.85)[group])],
    c = runif(70) < c(0.15, 0.9)[group],
    d = runif(70) < c(0.1, 0.85)[group]
  )
  answers$b[c(3, 50)] <- NA
  # Any closer, and one long Gaussian is a second mode, which NUTS cannot reach.
  points <- matrix(rnorm(210), 70) %*% chol(0.5 + diag(3) / 2) + 6 * group
  shares <- matrix(rgamma(280, 3 * rbind(1:4, 4:1)[group, ]^2), 70)
  list(
    negative_binomial = list(
      rnbinom(70, 8, mu = c(3, 40)[group] * 1:2),
      exposure = rep(1:2, 35)
    ),
    dirichlet_multinomial = list(t(apply(
      shares,
      1,
      rmultinom,
      n = 1,
      size = 40
    ))),
    categorical = list(answers),
    gaussian = list(points),
    diagonal = list(points, covariance = "diagonal"),
    univariate = list(points[, 1] + 3 * group)
  )
})

fit_example <- function(example, ...) {
  unchecked(do.call(fit_mixture, c(example, list(k = 2, seed = 1, ...))))
}

plain_gaussian_prior <- function(p, data) {
  sum(vapply(
    seq_along(p$pi),
    function(k) {
      covariance <- plain_covariance(p, k) / outer(data$unit, data$unit)
      z <- (as.matrix(p$mu)[k, ] - data$centre) / data$unit
      size <- if (is.null(p$Sigma)) 1 else length(z)
      # A density over sds, not variances, gains a factor of each.
      power <- size + 2 - is.null(p$Sigma) / 2
      -power *
        log(det(covariance)) -
        (if (size == 1) 0.2 else 0.7) * sum(diag(solve(covariance))) / 2 -
        mahalanobis(z, 0, 50 * covariance) / 2
    },
    0
  ))
}

plain_mixture_density <- function(fit, p) {
  sum(
    log(rowSums(joint_probabilities(p, fit$data))),
    if (!is.null(p$phi)) -4 / sqrt(p$phi) - 1.5 * log(p$phi),
    if (!is.null(p$lambda)) {
      dgamma(p$lambda, 0.3, 1 / max(fit$data$x / fit$data$exposure), log = TRUE)
    },
    if (!is.null(p$mu)) plain_gaussian_prior(p, fit$data)
  )
}

test_that("the data's kind chooses the family", {
  chosen <- vapply(
    family_examples,
    function(example) usual_family(example[[1]]),
    ""
  )
  expect_identical(
    unname(chosen),
    c(names(family_examples)[1:4], "gaussian", "gaussian")
  )
  expect_identical(usual_family(diag(3)), "categorical")
})

test_that("each family's density, gradient and memberships match plain R", {
  withr::local_seed(1)
  for (example in family_examples) {
    fit <- fit_example(example, iter = 40)
    near <- unconstrain_pars(fit, one_draw(extract(fit), 1))
    points <- replicate(3, near + rnorm(length(near), 0, 0.2), simplify = FALSE)
    on_each_path({
      gaps <- vapply(
        points,
        function(u) {
          log_prob(fit, u, FALSE) -
            plain_mixture_density(fit, constrain_pars(fit, u))
        },
        0
      )
      expect_lt(diff(range(gaps)), 1e-7)
      slope <- numeric_gradient(function(u) log_prob(fit, u), points[[1]])
      expect_lt(relative_gap(grad_log_prob(fit, points[[1]]), slope), 1e-5)
    })
    p <- constrain_pars(fit, points[[1]])
    expect_equal(unconstrain_pars(fit, p), points[[1]])
    expect_equal(c(p$u), c(proportions(joint_probabilities(p, fit$data), 1)))
    first <- extract(fit)
    expect_equal(
      unname(mixture_log_lik(fit, fit$data)[1, ]),
      unname(log(rowSums(joint_probabilities(one_draw(first, 1), fit$data))))
    )
  }
})

test_that("the exact samplers agree with NUTS", {
  for (example in family_examples) {
    draws <- lapply(c("auto", "nuts"), function(algorithm) {
      fit <- fit_example(example, algorithm = algorithm, iter = 3000)
      as.array(fit, names(fit$dims))
    })
    expect_same_posterior(draws[[1]], draws[[2]])
  }
})

test_that("every family predicts, simulates, plots and relabels", {
  for (example in family_examples) {
    fit <- fit_example(example, iter = 400)
    expect_equal(
      predict(fit, example[[1]], exposure = example$exposure),
      mixture_membership(fit),
      ignore_attr = TRUE
    )
    expect_length(simulate(fit, 2, seed = 1), 2)
    expect_s3_class(ggplot2::ggplot_build(plot(fit)), "ggplot_built")
    for (method in c("ecr", "pra")) {
      expect_identical(
        mixture_clusters(unchecked(relabel_mixture(fit, method)))[1],
        mixture_clusters(fit)[1]
      )
    }
  }
})

test_that("k is chosen, and one dispersed population is one cluster", {
  chosen_k <- function(...) unchecked(fit_mixture(..., seed = 1))$options$k
  withr::local_seed(1)
  expect_identical(chosen_k(rnbinom(300, 2, mu = 15)), 1L)
  expect_identical(
    chosen_k(t(replicate(80, rmultinom(1, 200, rgamma(8, 2))[, 1]))),
    1L
  )
  expect_identical(chosen_k(matrix(rnorm(600), 200)), 1L)
  expect_identical(chosen_k(dice), 2L)
  gaps <- mixture_membership(fit_mixture(dice, 2, seed = 1)) -
    mixture_membership(dice_fit())
  expect_lt(max(abs(gaps)), 0.1)
  outlier <- c(rpois(100, 3), rpois(100, 30), 5000)
  expect_gt(
    attr(unchecked(compare_k(outlier, 1:4, "poisson", seed = 1)), "choice"),
    1
  )
})

test_that("the verdict names extra spread and spare components", {
  x <- withr::with_seed(1, rnbinom(300, 2, mu = 15))
  expect_output(
    print(unchecked(fit_mixture(x, 4, "poisson", seed = 1))),
    "too dispersed"
  )
  expect_null(cautions(dice_fit()))
  spare <- unchecked(fit_mixture(family_examples$gaussian[[1]], 4, seed = 1))
  expect_match(cautions(spare), "empty|duplicates", all = FALSE)
})

test_that("real data gives the published clusters", {
  eruptions <- fit_mixture(faithful, 2, seed = 1)
  # The maximum likelihood values (McLachlan and Peel, 2000).
  table <- summary(eruptions, c("mu", "pi"))$summary
  expect_lt(
    max(
      abs(table[, "mean"] - c(2.036, 54.48, 4.290, 79.97, 0.356, 0.644)) /
        table[, "sd"]
    ),
    0.5
  )
  species <- table(
    mixture_clusters(unchecked(fit_mixture(iris[1:4], 3, seed = 1))),
    iris$Species
  )
  expect_gte(sum(diag(species)), 145)
  galaxies <- fit_mixture(MASS::galaxies / 1000, 3, seed = 1)
  expect_identical(tabulate(mixture_clusters(galaxies)), c(7L, 72L, 3L))
})

test_that("a Gaussian fit does not depend on the units", {
  rescaled <- t(t(faithful) * c(1024, 1 / 64) + c(0, 8))
  expect_equal(
    mixture_membership(fit_mixture(rescaled, 2, seed = 1)),
    mixture_membership(fit_mixture(faithful, 2, seed = 1)),
    tolerance = 0.01,
    ignore_attr = TRUE
  )
})

test_that("degenerate data is fitted or refused by name", {
  is_finite <- function(...) {
    all(is.finite(as.array(unchecked(fit_mixture(..., iter = 300, seed = 1)))))
  }
  withr::local_seed(1)
  expect_error(fit_mixture(cbind(faithful, flat = 1.5), 2), "flat.*constant")
  expect_error(
    fit_mixture(data.frame(a = c("x", "y"), b = "z"), 2),
    "b.*1 different answer"
  )
  expect_error(fit_mixture(faithful[1:3, ], 4), "only 3")
  expect_error(fit_mixture(dice, 2, covariance = "full"), "no `covariance`")
  expect_true(is_finite(faithful[rep(1:3, 30), ], 5))
  expect_true(is_finite(matrix(rnorm(60), 5), 2))
  expect_true(is_finite(cbind(faithful, twice = 2 * faithful$waiting), 2))
  expect_true(is_finite(cbind(dice, 0), 3))
  expect_true(is_finite(rep(0, 20), 3))
  expect_true(is_finite(rep(c(0.5, 1.5), 20)))
})

test_that("rare categories match importance sampling from the prior", {
  withr::local_seed(1)
  x <- rbind(
    c(3, 2, 0, 0, 0),
    c(3, 2, 0, 0, 0),
    c(1, 0, 4, 1, 0),
    c(2, 0, 1, 0, 0),
    c(5, 0, 0, 0, 1),
    c(1, 0, 0, 0, 3),
    c(4, 0, 0, 0, 0)
  )
  measure <- function(pi, phi, theta) {
    cbind(
      pmax(pi[, 1], pi[, 2]),
      rowSums(pi / (1 + phi)),
      rowSums(pi * theta[, , 3]),
      abs(theta[, 1, 2] - theta[, 2, 2]),
      rowSums(theta[, , 3] * theta[, , 4])
    )
  }
  count <- 4e5
  pi <- proportions(matrix(rexp(2 * count), count), 1)
  phi <- matrix(rexp(2 * count, 4)^-2, count)
  theta <- array(rgamma(10 * count, 0.5), c(count, 2, 5))
  theta <- theta / c(rowSums(theta, dims = 2))
  rising <- function(from, steps) {
    Reduce(function(product, i) product * (from + i - 1), seq_len(steps), 1)
  }
  weight <- Reduce(
    `*`,
    lapply(asplit(x, 1), function(row) {
      parts <- lapply(1:5, function(j) rising(phi * theta[, , j], row[j]))
      rowSums(pi * Reduce(`*`, parts) / rising(phi, sum(row)))
    })
  )
  weight <- proportions(weight)
  values <- measure(pi, phi, theta)
  expected <- colSums(weight * values)
  error <- sqrt(colSums(weight^2 * sweep(values, 2, expected)^2))

  fit <- unchecked(fit_mixture(
    x,
    2,
    relabel = "none",
    prior_theta = 0.5,
    iter = 10000,
    warmup = 100
  ))
  draws <- do.call(measure, extract(fit, c("pi", "phi", "theta")))
  found <- summarise_array(array(draws, c(nrow(draws), 1, 5)))$overall
  expect_lt(
    max(abs(found[, "mean"] - expected) / sqrt(found[, "mcse"]^2 + error^2)),
    z_limit(5)
  )
})

test_that("many multinomial rows converge, to the phi of integration", {
  withr::local_seed(1)
  x <- t(rmultinom(2000, 20, 1:6))
  fit <- expect_silent(fit_mixture(x, 1))
  # So many rows leave theta known.
  data <- list(x = x, weights = rep(1, 2000))
  log_phi <- seq(3, 21, 0.05)
  density <- vapply(log_phi, \(u) sum(single_log_lik(data, 20, exp(u))), 0) -
    4 * exp(-log_phi / 2) -
    log_phi / 2
  expected <- weighted.mean(log_phi, exp(density - max(density)))
  expect_means(log(draws_of(fit, "phi")), expected, chains = 4)
})

test_that("shares sum to 1 however far a spare component's phi wanders", {
  withr::local_seed(1)
  fit <- unchecked(fit_mixture(t(rmultinom(300, 30, 1:5)), 3, iter = 4000))
  sums <- rowSums(extract(fit, "theta")$theta, dims = 2)
  expect_lt(max(abs(sums - 1)), 1e-12)
})

test_that("reflected sweeps over sparse counts give NUTS's posterior", {
  skip_long()
  withr::local_seed(1)
  draw_rows <- function(rows, common, tilt, size) {
    side <- rep(c(-1, 1), c(2, 1) * rows / 3)
    slopes <- tilt * rep(c(-1, 1), common / 2)
    alpha <- cbind(4 * exp(outer(side, slopes)), matrix(0.02, rows, 6))
    t(apply(alpha, 1, \(own) rmultinom(1, size, rgamma(own, own))))
  }
  # The first overlap, so that a draw takes several sweeps. The second has
  # enough distinct counts for most draws to come from reflections alone.
  for (x in list(draw_rows(300, 6, 0.29, 60), draw_rows(150, 20, 0.2, 5000))) {
    fits <- lapply(c("auto", "nuts"), function(algorithm) {
      unchecked(fit_mixture(x, 2, algorithm = algorithm, iter = 2000))
    })
    coefficients <- 2 * model_spec(fits[[1]])$features
    expect_true(max(fits[[1]]$sampler$sweeps) > 1 || coefficients > 4000)
    draws <- lapply(fits, as.array, c("theta", "phi", "pi"))
    expect_same_posterior(draws[[1]], draws[[2]])
  }
})
