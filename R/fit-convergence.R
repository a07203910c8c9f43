stat_names <- c(
  "accept_stat__",
  "stepsize__",
  "treedepth__",
  "n_leapfrog__",
  "divergent__",
  "energy__"
)

# One sampler statistic after warm-up, with a column a chain.
sampling_stat <- function(fit, name) {
  stats <- fit$sampler$stats
  rows <- utils::tail(seq_len(nrow(stats)), nrow(fit$draws))
  matrix(stats[rows, , match(name, c(stat_names, "log_ratio"))], length(rows))
}

convergence <- function(fit) {
  overall <- fit$summaries$overall
  names <- dimnames(fit$draws)$parameters
  worst_rhat <- which.max(overall[, "rhat"])
  worst_ess <- which.min(overall[, "ess_bulk"])
  list(
    rhat = unname(overall[worst_rhat, "rhat"])[1],
    rhat_at = names[worst_rhat],
    ess = unname(overall[worst_ess, "ess_bulk"])[1],
    ess_at = names[worst_ess],
    divergences = sum(sampling_stat(fit, "divergent__"), na.rm = TRUE)
  )
}

most_rhat <- 1.01
least_ess <- function(fit) 100 * ncol(fit$draws)

has_mixed <- function(fit) {
  state <- convergence(fit)
  isTRUE(state$rhat <= most_rhat && state$ess >= least_ess(fit))
}

# Lines that say what is wrong and what to do; none if the fit has converged.
complaints <- function(fit) UseMethod("complaints")

#' @export
complaints.hmcfit <- function(fit) {
  state <- convergence(fit)
  needed <- least_ess(fit)
  if (is.na(state$rhat) || is.na(state$ess)) {
    return(c(
      x = "There are too few distinct draws to judge.",
      i = "Raise `iter`."
    ))
  }
  mixing <- c(
    x = if (state$rhat > most_rhat) {
      sprintf("Rhat is %.3f for %s, above 1.01.", state$rhat, state$rhat_at)
    },
    x = if (state$ess < needed) {
      sprintf(
        "Bulk ESS is %.0f for %s, below %d.",
        state$ess,
        state$ess_at,
        needed
      )
    }
  )
  c(
    mixing,
    i = if (length(mixing)) longer_run(fit$sampler),
    if (state$divergences > 0) divergence_advice(state$divergences, fit$sampler)
  )
}

longer_run <- function(sampler) {
  lengths <- c("iter", "warmup", if (sampler$thin > 1) "thin")
  sprintf(
    "Run longer: `%s`%s.",
    toString(sprintf("%s = %.0f", lengths, 4 * unlist(sampler[lengths]))),
    or_auto(sampler)
  )
}

or_auto <- function(sampler) {
  if (sampler$algorithm == "nuts") ", or use `algorithm = \"auto\"`" else ""
}

divergence_advice <- function(count, sampler) {
  c(
    x = paste(counted(count, "transition"), "diverged."),
    i = sprintf(
      "Use `control = list(adapt_delta = %s)`%s.",
      signif(1 - (1 - sampler$adapt_delta) / 10, 5),
      or_auto(sampler)
    )
  )
}

warn_if_unconverged <- function(fit) {
  note_approximate(fit)
  lines <- if (!is_approximate(fit)) complaints(fit)
  if (length(lines) > 0) {
    rlang::warn(c("The fit has not converged.", lines), "hmcfit_unconverged")
  }
  fit
}

verdict <- function(fit) {
  if (is_approximate(fit)) {
    return(approximate_verdict(fit))
  }
  lines <- complaints(fit)
  if (length(lines) > 0) {
    return(c("Not converged.", paste(" ", lines)))
  }
  state <- convergence(fit)
  sprintf(
    "Converged: largest Rhat %.3f, smallest bulk ESS %s.",
    state$rhat,
    big(round(state$ess))
  )
}
