# The default model, in which problems differ in popularity.

# Its two constants, which no log can identify: see ?skill_models.
practice <- 0.6
form_sd <- 0.3

# What the model takes from the data before it is fitted.
popularity_options <- function(data, options) {
  recorded <- !is.na(data$cells$solved)
  list(
    failures = if (options$untouched == "skipped") {
      "all"
    } else if (all(data$cells$solved[recorded])) {
      "none"
    } else {
      "some"
    },
    offered = tabulate(data$cells$problem[recorded], length(data$problems)) > 0,
    mix = one_interest(data)
  )
}

popularity_spec <- function(fit, guess) {
  options <- fit$options
  tries <- log((guess$solved$users + 0.5) / (guess$in_reach + 1))
  able <- length(guess$skill) -
    findInterval(guess$difficulty, sort(guess$skill + 0.1))
  share <- log((guess$solved$problems + 0.5) / (able + 1))
  list(
    failures = options$failures,
    offered = as.integer(options$offered),
    interests = nrow(options$mix$users),
    practice = practice,
    form_sd = form_sd,
    users = list(mix = options$mix$users, weight_guess = tries),
    problems = list(
      mix = options$mix$problems,
      weight_guess = share - mean(share)
    )
  )
}

#' @export
derived_dims.skill_fit <- function(fit) {
  if (has_popularity(fit)) list(q_skip = length(fit$data$users)) else list()
}

#' @export
derive.skill_fit <- function(fit, name, index) {
  easy_skips(fit, draws_of(fit, "activity", index), c(draws_of(fit, "slope")))
}

# The chance of leaving untouched a problem that is well within reach, and as
# popular as is usual at the lower quartile of the labels.
easy_skips <- function(fit, activity, slope) {
  prior <- difficulty_prior(fit)
  rated <- !is.na(fit$data$label)
  easy <- if (any(rated)) {
    stats::quantile(prior$mean[rated], 0.25, names = FALSE)
  } else {
    stats::qnorm(0.25, 0, prior$sd[1])
  }
  exp(-exp(activity + slope * easy))
}
