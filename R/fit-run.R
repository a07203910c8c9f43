# If the user left the length to us, chains that have not converged are
# continued for as long as the bound on work allows. `tidy` takes the fit and
# its spec, and does whatever must come before the draws are judged.
run_fit <- function(
  fit,
  settings,
  tidy = function(fit, spec) fit,
  spec = model_spec(fit)
) {
  plan <- plan_run(fit, settings, spec)
  fit <- plan$fit
  settings <- plan$settings
  job <- list(
    init = initial_points(
      fit,
      spec,
      plan$coordinates,
      settings$init,
      settings$chains
    ),
    kept = which(rep(!names(fit$dims) %in% fit$dropped, sizes_of(fit$dims))),
    dimnames = draws_dimnames(settings$chains, variable_names(stored_dims(fit)))
  )
  result <- NULL
  run_chains(spec, settings, job, function(run, lengths) {
    own <- tidy(with_run(fit, run, utils::modifyList(settings, lengths)), spec)
    own <- with_summaries(own, settings$cores)
    continues <- !settings$own_length &&
      is_nearer_bound_if_doubled(run) &&
      gains_from_longer_run(own)
    if (!continues) {
      result <<- own
    }
    continues
  })
  warn_if_unconverged(result)
}

# The `fit` with its dimensions, the `settings` for a model of that size, and
# the sampler's `coordinates`. Refuses draws that would not fit in memory.
plan_run <- function(fit, settings, spec = model_spec(fit)) {
  shape <- .Call(ffi_describe, spec)
  fit$dims <- shape$dims
  fit$dropped <- dropped_parameters(fit, settings$pars)
  settings <- within_usual_size(fit, settings)
  check_draws_size(fit, settings)
  list(fit = fit, settings = settings, coordinates = shape$coordinates)
}

# A chain's effort is the share of the bound that it has used.
is_nearer_bound_if_doubled <- function(run) {
  mean(run$chains[, "effort"]) < sqrt(1 / 2)
}

with_run <- function(fit, run, settings) {
  fit$draws <- run$draws
  fit$sampler <- c(
    settings[setdiff(names(settings), unkept_settings)],
    list(
      stats = run$stats,
      seconds = unname(run$chains[, c("warmup", "sample"), drop = FALSE]),
      sweeps = unname(run$chains[, "sweeps"]),
      block_divergence = unname(run$chains[, "block_divergence"]),
      starts = run$starts
    )
  )
  fit
}

with_summaries <- function(fit, cores) {
  fit$summaries <- summarise_fit_draws(fit, fit$draws, cores = cores)
  seal(fit)
}
