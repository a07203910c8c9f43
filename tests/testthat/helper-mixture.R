dice <- withr::with_seed(1, simulate_dice())

dice_fit <- once(function() fit_mixture(dice, 2, "multinomial", seed = 1))

# The post's families, unless another is given.
post_mixture <- function(
  x,
  k,
  family = if (NCOL(x) == 1) "poisson" else "multinomial",
  ...
) {
  fit_mixture(x, k, family, ...)
}

raw_fit <- function(x, k, ..., seed = 1) {
  unchecked(post_mixture(x, k, relabel = "none", ..., seed = seed))
}

read_mixture <- function(name) {
  read.csv(shared_file("mixture", paste0(name, ".csv")))
}

# The density of each row in component `k`, in plain R.
plain_components <- list(
  poisson = function(p, k, data) dpois(c(data$x), p$lambda[k] * data$exposure),
  negative_binomial = function(p, k, data) {
    dnbinom(c(data$x), p$phi[k], mu = p$lambda[k] * data$exposure)
  },
  multinomial = function(p, k, data) {
    apply(data$x, 1, dmultinom, prob = p$theta[k, ])
  },
  dirichlet_multinomial = function(p, k, data) {
    rising <- function(alpha, count) {
      lgamma(alpha + count) - lgamma(alpha) - lfactorial(count)
    }
    exp(
      colSums(rising(p$phi[k] * p$theta[k, ], t(data$x))) -
        rising(p$phi[k], rowSums(data$x))
    )
  },
  categorical = function(p, k, data) {
    before <- cumsum(lengths(data$levels)) - lengths(data$levels)
    apply(data$x, 1, function(row) prod(p$theta[k, before + row], na.rm = TRUE))
  },
  gaussian = function(p, k, data) {
    covariance <- plain_covariance(p, k)
    exp(-mahalanobis(data$x, as.matrix(p$mu)[k, ], covariance) / 2) /
      sqrt(det(2 * pi * covariance))
  }
)

plain_covariance <- function(p, k) {
  if (is.null(p$Sigma)) {
    diag(as.matrix(p$sigma)[k, ]^2, NCOL(p$sigma))
  } else {
    p$Sigma[k, , ]
  }
}

# Rows by components.
joint_probabilities <- function(p, data) {
  density <- plain_components[[data$family]]
  vapply(
    seq_along(p$pi),
    function(k) p$pi[k] * density(p, k, data),
    numeric(nrow(data$x))
  )
}

# In each draw, the chance that each pair of rows shares a component.
sharing_chances <- function(u, pairs) {
  apply(pairs, 2, function(pair) rowSums(u[, pair[1], ] * u[, pair[2], ]))
}

random_simplex <- function(size) proportions(rexp(size))

# Parameters from the prior, and data for the rows in components `z`.
prior_mixtures <- list(
  poisson = function(k, z, phi = NULL) {
    lambda <- rgamma(k, 2, 0.4)
    exposure <- rep_len(1:3, length(z))
    x <- rnbinom(length(z), phi[z] %||% 1e12, mu = lambda[z] * exposure)
    list(
      p = list(lambda = lambda),
      data = list(x = cbind(x), exposure = exposure)
    )
  },
  multinomial = function(k, z, phi = NULL) {
    theta <- t(replicate(k, random_simplex(3)))
    x <- vapply(
      z,
      function(own) {
        alpha <- theta[own, ] * (phi[own] %||% 1e12)
        logs <- log(rgamma(3, alpha + 1)) - rexp(3) / alpha
        rmultinom(1, 8, exp(logs - max(logs)))
      },
      integer(3)
    )
    list(p = list(theta = theta), data = list(x = t(x)))
  },
  categorical = function(k, z, phi = NULL) {
    items <- lapply(c(2, 3, 2), function(size) {
      t(replicate(k, random_simplex(size)))
    })
    x <- sapply(items, function(theta) {
      vapply(z, function(own) sample(ncol(theta), 1, prob = theta[own, ]), 0)
    })
    x[1, 2] <- NA
    list(
      p = list(theta = do.call(cbind, items)),
      data = list(x = x, levels = list(1:2, 1:3, 1:2))
    )
  },
  gaussian = function(k, z, phi = NULL) {
    covariances <- apply(
      rWishart(k, 4, diag(2) / 0.7),
      3,
      solve,
      simplify = FALSE
    )
    noise <- function(own) drop(rnorm(2) %*% chol(covariances[[own]]))
    mu <- t(sapply(seq_len(k), noise)) * sqrt(50)
    list(
      p = list(mu = mu, Sigma = aperm(simplify2array(covariances), c(3, 1, 2))),
      data = list(
        x = mu[z, ] + t(sapply(z, noise)),
        centre = c(0, 0),
        unit = c(1, 1)
      )
    )
  }
)

# A calibration case. It goes round fit_mixture(), which would take the
# Gaussians' centres and units from the data.
mixture_case <- function(family, k, rows = 15) {
  plain <- c(
    negative_binomial = "poisson",
    dirichlet_multinomial = "multinomial"
  )
  function() {
    pi <- random_simplex(k)
    phi <- if (family %in% names(plain)) rexp(k, 4)^-2
    drawn <- prior_mixtures[[if (is.null(phi)) family else plain[[family]]]](
      k,
      sample(k, rows, TRUE, pi),
      phi
    )
    data <- c(drawn$data, list(family = family, weights = rep(1, rows)))
    storage.mode(data$x) <- "double"
    options <- list(k = k, relabel = "none", prior_pi = 1, prior_theta = 1)
    options$prior_lambda <- if (!is.null(data$exposure)) c(2, 0.4)
    list(
      fit = function(...) {
        fit_components(
          data,
          sampler_settings(list(...), mixture_warmup),
          options
        )
      },
      usable = TRUE,
      truth = c(drawn$p, list(pi = pi), if (!is.null(phi)) list(phi = phi)),
      # None of these depends on the labels.
      measure = function(p) {
        first <- p$lambda %||% (p$theta %||% p$mu)[, 1]
        c(
          largest = max(p$pi),
          mean = sum(p$pi * first),
          least = min(first),
          spread = sum(p$pi * log(p$phi %||% p$Sigma[, 2, 2] %||% 1)),
          log_lik = sum(log(rowSums(joint_probabilities(p, data))))
        )
      }
    )
  }
}
