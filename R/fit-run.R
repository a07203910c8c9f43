sample_fit <- function(fit, spec, settings) {
  dims <- parameter_dims(fit)
  init <- initial_points(fit, spec, settings$init, settings$chains)
  kept <- which(rep(!names(dims) %in% fit$dropped, sizes_of(dims)))
  run <- run_chains(spec, settings, init, kept)
  dimnames(run$draws) <- draws_dimnames(
    settings$chains,
    variable_names(stored_dims(fit))
  )
  fit$draws <- run$draws
  fit$sampler <- c(
    settings[setdiff(names(settings), unkept_settings)],
    list(
      stats = run$stats,
      seconds = run$seconds,
      starts = run$starts + spec$shift
    )
  )
  fit
}

# If the user left the length to us, a run that has not converged is made again,
# longer and thinned to the same size, for as long as that stays affordable.
# `tidy` takes the fit and its spec, and does whatever must come before the
# draws are judged.
run_fit <- function(fit, settings, tidy = function(fit, spec) fit) {
  fit$dropped <- dropped_parameters(fit, settings$pars)
  check_draws_size(fit, settings)
  spec <- model_spec(fit)
  affordable <- if (settings$own_length) 1 else longest_thinning(fit)
  repeat {
    result <- tidy(sample_fit(fit, spec, settings), spec)
    result <- with_summaries(result, settings$cores)
    if (4 * settings$thin > affordable || has_mixed(result)) {
      return(warn_if_unconverged(result))
    }
    rm(result)
    lengths <- c("iter", "warmup", "thin")
    settings[lengths] <- lapply(settings[lengths], `*`, 4L)
  }
}

# Sampling may take about this long unasked, on one usual core.
patience_seconds <- 150

longest_thinning <- function(fit) {
  min(16, patience_seconds / (5000 * iteration_seconds(fit)))
}

with_summaries <- function(fit, cores) {
  fit$summaries <- summarise_fit_draws(fit, fit$draws, cores = cores)
  seal(fit)
}
