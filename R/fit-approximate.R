is_approximate <- function(fit) {
  identical(fit$sampler$algorithm, "advi")
}

approximate_label <- "Approximate (ADVI): intervals are too narrow."

note_approximate <- function(fit) {
  if (is_approximate(fit)) {
    rlang::inform(approximate_label, "hmcfit_approximate")
  }
}

approximate_verdict <- function(fit) {
  k <- max(apply(sampling_stat(fit, "log_ratio"), 2, pareto_k))
  c(
    approximate_label,
    sprintf(
      "Pareto k is %.2f: %s",
      k,
      if (isTRUE(k <= 0.7)) {
        "it is close to the posterior."
      } else {
        "above 0.7, so confirm with `algorithm = \"auto\"`."
      }
    )
  )
}

# The tail shape of the importance ratios, by Zhang and Stephens's estimate with
# the weak prior of Vehtari and others' PSIS.
pareto_k <- function(log_ratios) {
  count <- ceiling(min(0.2 * length(log_ratios), 3 * sqrt(length(log_ratios))))
  top <- utils::tail(sort(log_ratios), count + 1)
  excess <- exp(top[-1] - max(top)) - exp(top[1] - max(top))
  grid <- seq_len(30 + floor(sqrt(count)))
  theta <- 1 /
    excess[count] +
    (1 - sqrt(length(grid) / (grid - 0.5))) / 3 / excess[floor(count / 4 + 0.5)]
  if (count < 5 || !all(is.finite(theta))) {
    return(Inf)
  }
  shape <- function(theta) colMeans(log1p(-outer(excess, theta)))
  profile <- count * (log(-theta / shape(theta)) - shape(theta) - 1)
  k <- shape(stats::weighted.mean(theta, exp(profile - max(profile))))
  (k * count + 5) / (count + 10)
}
