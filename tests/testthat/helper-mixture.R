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
pair_chances <- function(u, pairs) {
  apply(pairs, 2, function(pair) rowSums(u[, pair[1], ] * u[, pair[2], ]))
}

# Compiled once for the whole run, which takes a minute or so.
stan_program <- local({
  programs <- list()
  function(name) {
    skip_on_cran()
    skip_if_not_installed("rstan")
    skip_if(nzchar(Sys.getenv("HMCFIT_SKIP_STAN")), "Stan is turned off")
    if (is.null(programs[[name]])) {
      code <- readLines(system.file(
        "benchmarks",
        paste0(name, ".stan"),
        package = "hmcfit"
      ))
      if (packageVersion("rstan") < "2.26") {
        code <- sub("array(\\[\\w+\\]) (.*);", "\\2\\1;", code)
      }
      programs[[name]] <<- rstan::stan_model(
        model_code = paste(code, collapse = "\n")
      )
    }
    programs[[name]]
  }
})

stan_fit <- function(name, data, ...) {
  program <- stan_program(name)
  suppressWarnings(rstan::sampling(program, data, seed = 1, refresh = 0, ...))
}

stan_dice_fit <- once(function() {
  stan_fit("mixture_tuned", list(N = 40, S = 6, K = 2, x = dice))
})

# A stanfit's parameter with its draws in order, chain after chain.
ordered_draws <- function(stanfit, name) {
  draws <- as.matrix(stanfit, pars = name)
  array(draws, c(nrow(draws), stanfit@par_dims[[name]]))
}
