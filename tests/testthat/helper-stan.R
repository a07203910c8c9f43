# Compiled once for the whole run, which takes a minute or so.
stan_program <- local({
  programs <- list()
  function(name) {
    skip_if_not_installed("rstan")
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
        model_code = paste(code, collapse = "\n"),
        # Debian's BH package leaves the headers to the system.
        boost_lib = if (
          !dir.exists(system.file("include/boost", package = "BH"))
        ) {
          "/usr/include"
        }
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
