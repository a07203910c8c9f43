# A mixture's chains can disagree for two reasons that more draws will not cure.

#' @export
complaints.mixture_fit <- function(fit) {
  general <- NextMethod()
  if (has_mixed(fit) || is.na(convergence(fit)$rhat)) {
    return(general)
  }
  remedy <- if (in_different_modes(fit)) {
    different_modes_advice(fit)
  } else if (fit$options$relabel == "none" && labels_switch(fit)) {
    c(
      i = "This is label switching: use `relabel_mixture()`."
    )
  } else if (fit$options$k > 2) {
    c(
      general[names(general) == "i"],
      i = "Or use a smaller `k`: see `compare_k()`."
    )
  }
  if (is.null(remedy)) general else c(general[names(general) == "x"], remedy)
}

# The log density does not depend on labels, so chains in one mode agree on it.
chain_densities <- function(fit) {
  by_chain <- fit$summaries$by_chain
  list(mean = by_chain[nrow(by_chain), 1, ], sd = by_chain[nrow(by_chain), 2, ])
}

in_different_modes <- function(fit) {
  densities <- chain_densities(fit)
  isTRUE(diff(range(densities$mean)) > min(densities$sd)) &&
    isTRUE(stored_summary(fit, "lp__")[, "rhat"] > 1.1) &&
    nrow(fit$draws) >= 100
}

different_modes_advice <- function(fit) {
  means <- chain_densities(fit)$mean
  c(
    x = "The chains are in different modes, not just different labellings.",
    x = paste0(
      "Mean log density by chain: ",
      toString(sprintf("%.1f", means)),
      "."
    ),
    i = "So the modes' weights are unknown. Try a smaller `k`, or leave it out."
  )
}

labels_switch <- function(fit) {
  permutations <- find_permutations(fit, "pra")
  any(t(permutations) != permutations[1, ])
}

# More draws cannot make chains agree on their labels, so without relabelling
# only the log density, which does not depend on them, is judged. Nor can they
# bring chains into one mode.
#' @export
gains_from_longer_run.mixture_fit <- function(fit) {
  if (in_different_modes(fit)) {
    return(FALSE)
  }
  if (fit$options$relabel == "none") !density_has_mixed(fit) else NextMethod()
}

density_has_mixed <- function(fit) {
  found <- stored_summary(fit, "lp__")
  isTRUE(found[, "rhat"] <= most_rhat && found[, "ess_bulk"] >= least_ess(fit))
}
