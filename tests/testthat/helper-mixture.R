dice <- withr::with_seed(1, simulate_dice())

dice_fit <- once(function() fit_mixture(dice, 2, seed = 1))

raw_fit <- function(x, k, ..., seed = 1) {
  unchecked(fit_mixture(x, k, relabel = "none", ..., seed = seed))
}

read_mixture <- function(name) {
  read.csv(shared_file("mixture", paste0(name, ".csv")))
}

# Rows by components, in plain R.
joint_probabilities <- function(p, data) {
  vapply(
    seq_along(p$pi),
    function(k) {
      p$pi[k] *
        if (is.null(p$theta)) {
          dpois(c(data$x), p$lambda[k] * data$exposure)
        } else {
          apply(data$x, 1, dmultinom, prob = p$theta[k, ])
        }
    },
    numeric(nrow(data$x))
  )
}

# In each draw, the chance that each pair of rows shares a component.
sharing_chances <- function(u, pairs) {
  apply(pairs, 2, function(pair) rowSums(u[, pair[1], ] * u[, pair[2], ]))
}
