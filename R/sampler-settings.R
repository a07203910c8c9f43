#' Sampler arguments
#'
#' Every `fit_*()` function takes these through `...`, with the meanings that
#' they have in rstan. You seldom need any but `seed`, which makes a fit
#' repeatable. [hmcfit_object] explains draws, chains and convergence.
#' ```
#' fit_sparse(mpg ~ ., mtcars, seed = 1)
#' ```
#'
#' By default a fit keeps 1,000 draws a chain, or fewer if those would take over
#' 5 GB. A *sweep* updates every parameter once. Under `algorithm = "auto"`,
#' each chain sees in its warm-up how slowly it moves, and so chooses how many
#' sweeps to make for each draw.
#'
#' If the chains have not converged, they are continued to twice the length,
#' again and again, and thinned to the same number of draws. Giving `iter`,
#' `warmup`, `thin` or `algorithm` turns that off. It stops at about 32 sweeps
#' for each kept draw. A tiny model may take more, up to 800,000 arithmetic
#' steps a draw, and a huge one fewer, so as to stay near 60 million. No clock
#' is involved, so a seed decides the draws.
#'
#' If you have set a `future::plan()`, chains go to its workers, which need
#' hmcfit installed. On like processors the draws are the same as from threads.
#'
#' @param chains Whole number of chains, at most 1,000; by default 4, or 1 for
#'   ADVI.
#' @param iter Whole number of iterations a chain, warm-up included. By
#'   default, the warm-up and 1,000 more.
#' @param warmup Whole number of warm-up iterations. By default half of `iter`,
#'   or what the model and algorithm need if `iter` is not given.
#' @param thin Whole number: keep one draw in this many.
#' @param seed Whole number. Without it, [set.seed()] decides the draws.
#' @param init `"random"` for starts scattered about a guess from the data, `0`
#'   for zero on the unconstrained scale, a list with a named list of values for
#'   each chain, or a function that returns one (it may take `chain_id`).
#'   Parameters left out start as with `"random"`.
#' @param cores Whole number of threads; by default
#'   [parallelly::availableCores()]. Cores beyond one a chain help
#'   within the chains of a large skill model. Draws do not depend on it.
#' @param refresh Whole number: `0` hides the progress bar and any other shows
#'   it. By default it is shown at a prompt or in a terminal, and it is never
#'   shown in a knitted document.
#' @param control List of `adapt_delta` and `max_treedepth`. The first is the
#'   share of proposed moves that should be accepted, by default 0.8; raise it
#'   if paths diverge. Block updates aim for `1 - 0.4 (1 - adapt_delta)`. The
#'   second is how often NUTS may double a path, by default 10.
#' @param algorithm String. `"auto"` uses the blocks and exact moves that make
#'   the model fastest, and `print()` names them. `"nuts"` is Stan's No-U-Turn
#'   sampler on the same model, with jumps between a mixture's modes: a slower
#'   cross-check. `"advi"` is approximate: see below.
#' @param pars Character vector: the parameters whose draws are kept, to save
#'   memory. Scalars are always kept, and mixtures keep everything. Draws that
#'   would take over half of the machine's memory (or the option
#'   `hmcfit.memory_limit`, in bytes) are refused before sampling.
#' @section ADVI:
#' ADVI is a quick approximation. It fits an independent normal to each
#' parameter, on the scale of [log_prob()], and draws from those.
#' Its centres are often good, but its intervals are too narrow. On AOJ
#' its 95% intervals are about 6% too narrow for a typical skill or difficulty,
#' up to 30% for some, and 70% for `sigma`. For regression coefficients expect
#' 30%, and 80% for some.
#'
#' The results are labelled approximate, and have no Rhat or ESS. `print()`
#' gives Pareto k in their place, which measures the mismatch: above 0.7, as it
#' nearly always is with hundreds of parameters, the approximation is not close
#' to the whole posterior.
#' @name sampler_arguments
#' @usage NULL
#' @examples
#' judge <- simulate_judge(users = 60, problems = 40)
#' fit_skill(judge, chains = 2, iter = 1500, warmup = 300, seed = 1)
NULL

algorithms <- c("auto", "nuts", "advi")

default_draws <- 1000L

# `arguments` is a fitting function's `...`, and `own` its other arguments.
sampler_settings <- function(arguments, auto_warmup, own = NULL) {
  known <- setdiff(names(formals(check_settings)), "auto_warmup")
  check_names(arguments, known, others = setdiff(own, "..."))
  settings <- do.call(
    check_settings,
    c(arguments, auto_warmup = auto_warmup),
    quote = TRUE
  )
  kept <- arguments[setdiff(names(arguments), unkept_settings)]
  c(settings, list(arguments = kept, auto_warmup = auto_warmup))
}

# A function could drag a whole workspace into a saved fit, and the other two
# belong to the machine.
unkept_settings <- c("init", "cores", "refresh")

check_settings <- function(
  auto_warmup,
  chains = NULL,
  iter = NULL,
  warmup = NULL,
  thin = 1,
  seed = NULL,
  init = "random",
  cores = NULL,
  refresh = NULL,
  control = NULL,
  algorithm = "auto",
  pars = NULL
) {
  algorithm <- check_choice(algorithm, algorithms)
  approximate <- algorithm == "advi"
  chains <- chains %||% if (approximate) 1 else 4
  if (approximate) {
    warmup <- warmup %||% 0
  }
  usual_warmup <- if (algorithm == "auto") auto_warmup else 500L
  c(
    list(algorithm = algorithm, chains = check_count(chains, max = 1000)),
    check_iterations(iter, warmup, usual_warmup),
    list(
      thin = check_count(thin),
      seed = check_count(seed %||% sample.int(.Machine$integer.max, 1), 0),
      init = init,
      pars = pars,
      own_length = !is.null(c(iter, warmup)) || thin > 1 || algorithm != "auto",
      vector_path = choose_vector_path(),
      cores = check_count(cores %||% default_cores(), max = 1024),
      refresh = if (!is.null(refresh)) check_number(refresh)
    ),
    check_control(control %||% list())
  )
}

default_cores <- function() {
  min(unname(parallelly::availableCores()), 1024)
}

# Finding the cores takes milliseconds, which a small job cannot repay. `work`
# is roughly in tenths of a microsecond.
cores_for <- function(work) {
  if (work < 2e5) 1 else default_cores()
}

check_iterations <- function(iter, warmup, usual_warmup) {
  if (!is.null(iter)) {
    iter <- check_count(iter)
  }
  warmup <- warmup %||% if (is.null(iter)) usual_warmup else iter %/% 2
  warmup <- check_count(warmup, min = 0, max = 1e9)
  iter <- iter %||% (warmup + default_draws)
  if (warmup >= iter) {
    fail(c(
      "{.arg warmup} ({warmup}) must be below {.arg iter} ({iter}).",
      i = "{.arg iter} includes the warm-up: for 1,000 draws a chain, use
           {.code iter = {warmup + 1000L}}."
    ))
  }
  list(iter = iter, warmup = warmup)
}

check_control <- function(control) {
  if (!is.list(control)) {
    refuse(control, "control", "a list")
  }
  check_names(control, c("adapt_delta", "max_treedepth"), "control")
  adapt_delta <- control$adapt_delta %||% 0.8
  max_treedepth <- control$max_treedepth %||% 10
  list(
    adapt_delta = check_number(adapt_delta, 0, 0.9999, above = TRUE),
    max_treedepth = check_count(max_treedepth, max = 30)
  )
}
