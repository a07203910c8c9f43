#' Estimate users' skills and problems' difficulties
#'
#' Fits Kentaro Matsuura's model of an online judge, in which an unsolved
#' problem was either skipped or tried and failed.
#'
#' @section The model:
#' With labels `D` divided by the data's `scale`:
#' ```
#' pf[n]     ~ normal(mu_pf, s_pf)       skill
#' d_true[q] ~ normal(D[q], label_sd)    true difficulty
#' q_skip[n] ~ uniform(0, 1)             chance of skipping a problem
#' mu_pf ~ normal(mean(D), 1);  s_pf, sigma ~ half-normal(1)
#' ```
#' A user who tries a problem solves it with chance
#' `pnorm((pf[n] - d_true[q]) / sigma)`. An untouched problem whose label is
#' more than `band` below the user's hardest solve counts as skipped, one more
#' than `band` above it as failed, and any other as either. Draws are in scaled
#' units; tables and plots are in label units.
#'
#' The band is read from the data, so it is an approximation and not a
#' generative model: it sharpens the ranking, but its intervals are too narrow,
#' and one hard solve puts a user near the top. `band = Inf` has neither effect.
#'
#' @param data A judge from [skill_data()], [aoj_data()] or [simulate_judge()].
#' @param link String: `"probit"` or `"logit"`.
#' @param skill_df Number: the degrees of freedom of Student-t skills. `Inf`
#'   makes them normal.
#' @param label_sd Number in label units: how far a label may be from the true
#'   difficulty. By default a tenth of the scale; `0` fixes the difficulties.
#' @param band Number in label units, or `Inf`. By default a fifth of the scale
#'   or the median step between labels, whichever is larger.
#' @param edges String. With `"exact"` a gap of just `band` is inside the band,
#'   so results do not depend on the labels' unit. `"floating"` leaves that to
#'   rounding, as a Stan program does, and reproduces the published analysis.
#' @param ... [Sampler arguments][sampler_arguments].
#' @return A [fit][hmcfit_object] of class `skill_fit`.
#' @seealso [ranking()], [skill_plots]
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 40, problems = 30))
#' fit
#' head(ranking(fit))
fit_skill <- function(
  data,
  link = "probit",
  skill_df = Inf,
  label_sd = NULL,
  band = NULL,
  edges = "exact",
  ...
) {
  check_judge(data)
  arguments <- mget(setdiff(names(formals()), c("data", "...")))
  steps <- diff(sort(unique(data$label)))
  label_sd <- label_sd %||% (data$scale / 10)
  band <- band %||% max(data$scale / 5, stats::median(steps), na.rm = TRUE)
  options <- list(
    link = check_choice(link, c("probit", "logit")),
    skill_df = check_number(skill_df, 0, above = TRUE, infinite = TRUE),
    label_sd = check_number(label_sd, 0),
    band = check_number(band, 0, infinite = TRUE),
    edges = check_choice(edges, c("exact", "floating")),
    sigma = "common",
    attempts = "skip",
    untouched = "unknown"
  )
  settings <- sampler_settings(list(...), 200L, names(formals()))
  run_fit(new_fit("skill_fit", data, options, arguments), settings)
}
