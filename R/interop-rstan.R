#' The sampler's record, and a real stanfit
#'
#' @param object,fit A fit. For the first two, any other object goes to the
#'   function of the same name that this one masks.
#' @param inc_warmup Logical: include the warm-up's rows?
#' @param ... Must be empty.
#' @return As in rstan, `get_sampler_params()` gives a matrix for each chain,
#'   with `NA` in the columns that the algorithm does not have, and
#'   `get_elapsed_time()` each chain's seconds of warm-up and of sampling.
#'
#'   `as_stanfit()` gives a stanfit with the same draws, for functions such as
#'   `rstan::stan_trace()` that take nothing else. It has no compiled model.
#'   Unless the fit is by NUTS, rstan's functions that read NUTS's record, such
#'   as `check_hmc_diagnostics()`, stop and say that they do not apply.
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ wt + hp, mtcars)
#' get_elapsed_time(fit)
#' head(get_sampler_params(fit)[[1]])
#' \donttest{
#' if (requireNamespace("rstan", quietly = TRUE)) {
#'   rstan::stan_trace(as_stanfit(fit), pars = "beta")
#' }
#' }
get_sampler_params <- function(object, ...) UseMethod("get_sampler_params")

#' @rdname get_sampler_params
#' @export
get_elapsed_time <- function(object, ...) UseMethod("get_elapsed_time")

#' @rdname get_sampler_params
#' @export
get_sampler_params.hmcfit <- function(object, inc_warmup = TRUE, ...) {
  object <- check_fit(object)
  check_no_dots(...)
  stats <- object$sampler$stats
  rows <- seq_len(nrow(stats))
  if (!check_flag(inc_warmup)) {
    rows <- utils::tail(rows, nrow(object$draws))
  }
  lapply(seq_len(ncol(stats)), function(chain) {
    matrix(
      stats[rows, chain, stat_names],
      length(rows),
      dimnames = list(NULL, stat_names)
    )
  })
}

#' @rdname get_sampler_params
#' @export
get_elapsed_time.hmcfit <- function(object, ...) {
  object <- check_fit(object)
  check_no_dots(...)
  names <- list(dimnames(object$draws)$chains, c("warmup", "sample"))
  structure(object$sampler$seconds, dimnames = names)
}

#' @rdname get_sampler_params
#' @export
as_stanfit <- function(fit) {
  fit <- check_fit(fit)
  note_approximate(fit)
  rlang::check_installed("rstan", "to make a stanfit.")
  selections <- select_pars(fit)
  draws <- fit$draws
  dims <- all_dims(fit)[vapply(selections, `[[`, "", "name")]
  chains <- seq_len(ncol(draws))
  run <- fit$sampler[c("iter", "warmup", "thin", "seed")]
  is_nuts <- fit$sampler$algorithm == "nuts"
  arguments <- lapply(chains, function(chain) {
    c(
      run,
      list(
        chain_id = chain,
        method = "sampling",
        algorithm = if (is_nuts) "NUTS" else sampler_name(fit),
        save_warmup = FALSE,
        sampler_t = if (is_nuts) "NUTS(diag_e)" else sampler_name(fit),
        control = fit$sampler[c("adapt_delta", "max_treedepth")]
      )
    )
  })
  sim <- c(
    run,
    list(
      samples = Map(
        stan_chain,
        chains,
        unname(split(draws_list(fit, selections, by_chain = TRUE), chains)),
        arguments,
        list(fit)
      ),
      chains = length(chains),
      n_save = rep(nrow(draws), length(chains)),
      warmup2 = rep(0, length(chains)),
      permutation = rep(list(seq_len(nrow(draws))), length(chains)),
      pars_oi = names(dims),
      dims_oi = dims,
      fnames_oi = selected_names(selections),
      n_flatnames = sum(sizes_of(dims))
    )
  )
  new_rstan <- function(class, ...) {
    methods::new(methods::getClass(class, where = asNamespace("rstan")), ...)
  }
  no_code <- new_rstan(
    "cxxdso",
    sig = list(character()),
    system = R.version$system,
    dso_saved = FALSE,
    .CXXDSOMISC = new.env(parent = emptyenv())
  )
  new_rstan(
    if (is_nuts) "stanfit" else "stanfit_without_nuts",
    model_name = class(fit)[1],
    model_pars = names(dims),
    par_dims = dims,
    mode = 0L,
    sim = sim,
    inits = list(),
    stan_args = arguments,
    date = date(),
    stanmodel = new_rstan(
      "stanmodel",
      model_name = class(fit)[1],
      dso = no_code
    ),
    .MISC = new.env(parent = emptyenv())
  )
}

stan_chain <- function(chain, own, arguments, fit) {
  means <- vapply(own, sum, 0, USE.NAMES = FALSE) / nrow(fit$draws)
  structure(
    own,
    args = arguments,
    sampler_params = as.list(as.data.frame(get_sampler_params(fit, FALSE)[[
      chain
    ]])),
    elapsed_time = get_elapsed_time(fit)[chain, ],
    mean_pars = utils::head(means, -1),
    mean_lp__ = utils::tail(means, 1)
  )
}

# rstan's checks would stop on an NA, or pass what was never measured.
define_stanfit_without_nuts <- function(home) {
  methods::setClass("stanfit_without_nuts", contains = "stanfit", where = home)
  methods::setMethod(
    getExportedValue("rstan", "get_sampler_params"),
    "stanfit_without_nuts",
    function(object, ...) {
      fail(c(
        "NUTS's diagnostics do not apply: these draws are by
         {object@stan_args[[1]]$algorithm}.",
        i = "Print the fit that they came from for its own verdict, or fit with
             {.code algorithm = \"nuts\"}."
      ))
    },
    where = home
  )
}
