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
  rows <- (nrow(stats) - nrow(fit$draws) + 1):nrow(stats)
  matrix(stats[rows, , name], length(rows))
}

convergence <- function(fit) {
  overall <- fit$summaries$overall
  worst <- function(column, which) {
    at <- which(overall[, column])
    stats::setNames(
      overall[at, column][1],
      labelled_names(fit, dimnames(fit$draws)[[3]][at])[1]
    )
  }
  list(
    rhat = worst("rhat", which.max),
    bulk = worst("ess_bulk", which.min),
    tail = worst("ess_tail", which.min)
  )
}

most_rhat <- 1.01
least_ess <- function(fit) 100 * ncol(fit$draws)
least_bfmi <- 0.2
most_block_divergence <- 0.02

has_mixed <- function(fit) {
  length(mixing_faults(fit)) == 0
}

# With few draws, the largest of thousands of Rhats is too large by chance. If
# the draws are already nearly independent, thinning a longer run cannot help.
needs_more_draws <- function(fit) {
  state <- convergence(fit)
  ncol(fit$draws) < 4 &&
    nrow(fit$draws) == default_draws &&
    isTRUE(
      state$rhat < 1.02 && min(state$bulk, state$tail) > 0.4 * draw_count(fit)
    )
}

mixing_faults <- function(fit) {
  state <- convergence(fit)
  if (anyNA(unlist(state))) {
    return(c(x = "There are too few distinct draws to judge."))
  }
  low <- function(ess, kind) {
    if (ess < least_ess(fit)) {
      sprintf(
        "%s ESS is %.0f for %s, below %d.",
        kind,
        ess,
        names(ess),
        least_ess(fit)
      )
    }
  }
  rhat <- state$rhat
  c(
    x = if (rhat > most_rhat) {
      sprintf("Rhat is %.3f for %s, above 1.01.", rhat, names(rhat))
    },
    x = low(state$bulk, "Bulk"),
    x = low(state$tail, "Tail")
  )
}

# Each is NA where the algorithm has no such thing.
trajectory_checks <- function(fit) {
  energy <- sampling_stat(fit, "energy__")
  depth <- sampling_stat(fit, "treedepth__")
  list(
    divergences = sum(sampling_stat(fit, "divergent__") > 0),
    block_divergence = max(fit$sampler$block_divergence),
    saturated = sum(depth >= fit$sampler$max_treedepth),
    bfmi = if (anyNA(energy)) {
      NA_real_
    } else {
      min(apply(energy, 2, function(x) mean(diff(x)^2) / stats::var(x)))
    }
  )
}

trajectory_faults <- function(fit) {
  found <- trajectory_checks(fit)
  diverged <- if (!is.na(found$block_divergence)) {
    if (found$block_divergence > most_block_divergence) {
      sprintf(
        "One block diverged in %.0f%% of its trajectories.",
        100 * found$block_divergence
      )
    }
  } else if (isTRUE(found$divergences > 0)) {
    paste(counted(found$divergences, "transition"), "diverged.")
  }
  c(
    x = diverged,
    i = if (length(diverged)) smaller_steps(fit$sampler),
    if (isTRUE(found$bfmi < least_bfmi)) {
      c(
        x = sprintf("E-BFMI is %.2f, below 0.2.", found$bfmi),
        i = "NUTS cannot reach the tails: use `algorithm = \"auto\"`."
      )
    }
  )
}

# Lines that say what is wrong and what to do; none if the fit has converged.
complaints <- function(fit) UseMethod("complaints")

#' @export
complaints.hmcfit <- function(fit) {
  mixing <- mixing_faults(fit)
  c(
    mixing,
    i = if (length(mixing) > 0) {
      if (needs_more_draws(fit)) {
        "Use `chains = 4`."
      } else {
        longer_run(fit$sampler)
      }
    },
    trajectory_faults(fit)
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

smaller_steps <- function(sampler) {
  sprintf(
    "Use `control = list(adapt_delta = %s)`%s.",
    signif(1 - (1 - sampler$adapt_delta) / 10, 5),
    or_auto(sampler)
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

without_verdict <- function(code) {
  suppressWarnings(code, classes = "hmcfit_unconverged")
}

# One warning for several fits, of which `converged` names the failures.
warn_of_unconverged <- function(converged, what) {
  if (!all(converged)) {
    rlang::warn(
      c(
        sprintf(
          "The fit has not converged for %s %s.",
          what,
          toString(names(converged)[!converged])
        ),
        i = "Those results are unreliable. Raise `iter`."
      ),
      "hmcfit_unconverged"
    )
  }
}

trajectory_summary <- function(fit) {
  found <- trajectory_checks(fit)
  if (!is.na(found$block_divergence)) {
    sprintf(
      "Block HMC: %s with a divergence; at most %.1f%% of any block's moves.",
      counted(found$divergences, "iteration"),
      ceiling(1000 * found$block_divergence) / 10
    )
  } else if (!is.na(found$saturated)) {
    sprintf(
      "NUTS: %s, %s at the largest tree depth, E-BFMI %.2f.",
      counted(found$divergences, "divergence"),
      counted(found$saturated, "transition"),
      found$bfmi
    )
  }
}

verdict <- function(fit) {
  if (is_approximate(fit)) {
    return(approximate_verdict(fit))
  }
  lines <- complaints(fit)
  state <- convergence(fit)
  c(
    trajectory_summary(fit),
    if (length(lines) > 0) {
      c("Not converged.", paste(" ", lines))
    } else {
      sprintf(
        "Converged: largest Rhat %.3f, smallest ESS %s (bulk) and %s (tail).",
        state$rhat,
        big(round(state$bulk)),
        big(round(state$tail))
      )
    }
  )
}
