# Rows from `k` random clusters of each family, given each row's cluster `z`.
draw_clusters <- list(
  gaussian = function(z, k) {
    shapes <- replicate(k, chol(rWishart(1, 8, diag(3) / 8)[, , 1]), FALSE)
    centres <- matrix(rnorm(3 * k, 0, 3), k)
    centres[z, ] + t(sapply(z, function(own) rnorm(3) %*% shapes[[own]]))
  },
  negative_binomial = function(z, k) {
    rnbinom(length(z), 15, mu = 3 * 3.5^(z - 1))
  },
  categorical = function(z, k) {
    chances <- matrix(rbeta(10 * k, 0.6, 0.6), k) * 0.9 + 0.05
    matrix(runif(10 * length(z)) < chances[z, ], ncol = 10)
  },
  dirichlet_multinomial = function(z, k) {
    alpha <- 30 * proportions(matrix(rexp(8 * k), k), 1)
    t(sapply(z, function(own) rmultinom(1, 100, rgamma(8, alpha[own, ]))))
  }
)
