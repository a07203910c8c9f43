open_skill_fit <- once(function() {
  unchecked(fit_skill(small_judge(), band = Inf, seed = 1))
})

counts_fit <- once(function() {
  fit_mixture(InsectSprays$count, 2, "poisson", seed = 1)
})

# One of each kind, all able to predict.
each_kind <- function() {
  list(
    skill = open_skill_fit(),
    sparse = cars_fit(),
    dice = dice_fit(),
    counts = counts_fit()
  )
}

skip_without <- function(...) {
  for (package in c(...)) {
    skip_if_not_installed(package)
  }
}

# Runs `code`, a function of the other arguments, in a new R process.
in_new_process <- function(code, ...) {
  skip_long()
  skip_without("callr")
  callr::r(code, list(...))
}
