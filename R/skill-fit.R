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
#' @section Failures, dates and unrated problems:
#' A recorded failure counts as tried and failed, whatever the band. A cell that
#' was not available drops out. An unrated problem's prior is the mean and sd of
#' the labels; it is in nobody's band, and its untouched cells count as either.
#'
#' @section Options:
#' ```
#' sigma = "problem":
#'   log sigma[q] ~ normal(log sigma0, s_sigma)
#'   sigma0 ~ half-normal(1);  s_sigma ~ half-normal(0.5)
#'
#' attempts = "popularity" (no band):
#'   chance of trying = plogis(activity[n] + popularity[q])
#'   activity[n]   ~ normal(mu_a, s_a)
#'   popularity[q] ~ normal(slope * (d_true[q] - mean(D)), s_b)
#'   mu_a, slope ~ normal(0, 5);  s_a, s_b ~ half-normal(2)
#' ```
#' Popularity is the better at predicting solves and at rating unrated problems.
#' With either option, time grows with users times problems. Otherwise it grows
#' with users plus problems plus recorded cells.
#'
#' @param data A judge from [skill_data()], [read_solves()], [aoj_data()] or
#'   [simulate_judge()].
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
#' @param sigma String: one `"common"` sigma, or one for each `"problem"`.
#' @param attempts String: users `"skip"` all problems alike, or problems differ
#'   in `"popularity"`.
#' @param untouched String: what a problem with no submission means. It is
#'   `"unknown"`, or the judge knows that it was `"skipped"`, or problems are
#'   compulsory and so it was `"failed"`. The last two have no band.
#' @param try_rate Number up to 0.99: the share of problems that you expect a
#'   user to try. It makes the prior of `q_skip` beta(`1 / try_rate - 1`, 1), in
#'   place of the uniform, which expects half. With `band = Inf` on a judge
#'   where few cells are solved, give it: twice the share solved is a fair
#'   guess.
#' @param ... [Sampler arguments][sampler_arguments].
#' @return A [fit][hmcfit_object] of class `skill_fit`.
#' @seealso [ranking()], [recommend()], [score_users()], [skill_plots]
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 40, problems = 30))
#' fit
#' head(ranking(fit))
fit_skill <- function(
  data,
  link = NULL,
  skill_df = Inf,
  label_sd = NULL,
  band = NULL,
  edges = NULL,
  sigma = "common",
  attempts = NULL,
  untouched = NULL,
  try_rate = NULL,
  ...
) {
  check_judge(data)
  arguments <- mget(setdiff(names(formals()), c("data", "...")))
  settings <- sampler_settings(list(...), 200L, names(formals()))
  options <- skill_options(data, arguments)
  run_fit(new_fit("skill_fit", data, options, arguments), settings)
}
