#' Estimate users' skills and problems' difficulties
#'
#' Ranks the users of an online judge, a course or an exam from the problems
#' that each one solved, and estimates how hard each problem really is. Read the
#' result with [ranking()], [difficulties()] and [recommend()].
#'
#' The hard part is that an unsolved problem may have been too hard, or may
#' never have been tried. `attempts` chooses how that is modelled. In both
#' models, labels `D` are divided by the data's `scale`, `F` is the link's
#' distribution function, and
#' ```
#' pf[n]     ~ normal(mu_pf, s_pf)       skill
#' d_true[q] ~ normal(D[q], label_sd)    true difficulty
#' mu_pf ~ normal(mean(D), 1);  s_pf, sigma ~ half-normal(1)
#' ```
#' An unrated problem's prior has the mean and sd of the labels. A cell that was
#' not available drops out. Draws are in scaled units; tables and plots are in
#' label units.
#'
#' @section The default model:
#' Users differ in how much they do (`activity`) and in how hard a problem they
#' will take on (`reach`). Problems differ in `popularity`. The log has a record
#' of user `n` on problem `q` with chance `1 - exp(-rate)`:
#' ```
#' rate = exp(activity[n] + popularity[q]) * interest[n, q] *
#'          F((reach[n] - d_true[q]) / s_try) + stray
#' form[n]       ~ normal(pf[n], 0.3 s_pf)
#' activity[n]   ~ normal(mu_a + slope_a (form[n] - mu_pf), s_a)
#' reach[n]      = form[n] - 0.6 s_try (activity[n] - mu_a)
#' popularity[q] ~ normal(slope (d_true[q] - mean(D)), s_b)
#' mu_a ~ normal(-1, 2);  slope, slope_a ~ normal(0, 3)
#' s_a, s_b ~ half-normal(1.5);  s_try ~ half-normal(0.25)
#' log(stray) ~ normal(-7, 1)
#' ```
#' * `stray` is a small chance of any record at all, so that one copied solve
#'   cannot carry a user up the ranking.
#' * `form` is skill as the log shows it. Its sd says that what people choose to
#'   try never shows their skill exactly, which sets a least width for
#'   intervals. The 0.6 says that of two users with the same reach, the busier
#'   is the stronger. No log can identify these two numbers; they were chosen on
#'   simulated classes and against Codeforces ratings.
#' * `interest` accounts for who was around for which problems: eras, courses
#'   and topics. Sixteen such interests are estimated first, in a way that
#'   leaves each user's spread of difficulties alone, and then held fixed. They
#'   are 1 unless the log has 2,000 records and they predict held-out ones
#'   better.
#' * A problem with no record is taken as not on offer. Its difficulty keeps its
#'   prior, and its popularity is `-Inf`.
#' * The priors of `s_a` and `s_b` are multiplied by `exp(-(0.3 / s)^8)`, which
#'   keeps them off zero. So are those of `s_pf` and `s_try`, with 0.08 and
#'   0.035 for 0.3.
#'
#' In a log of solves alone, or with every failure, `sigma` is `s_try`. If the
#' log has some failures, a record is a solve with odds `p / (q_shown (1 - p))`,
#' where
#' ```
#' p = F((accuracy[n] - d_true[q]) / sigma)     the chance of success
#' accuracy[n] ~ normal(pf[n], 0.3 s_pf)
#' q_shown ~ beta(2, 1)      the chance that a failure is submitted
#' ```
#' A few dozen users and problems say little about so many parameters. Such a
#' fit can take ten seconds, and may report that it has not converged.
#'
#' `q_skip` is derived: the chance of leaving an easy problem untouched.
#'
#' A judge with no untouched cell is an exam. So is a table of 0 and 1 in which
#' nobody seems to skip, judged by whether users' chances fall with difficulty
#' at the same rate. Both are fitted as with `untouched = "failed"`, and
#' `print()` says so.
#'
#' @section The post's model:
#' `attempts = "skip"` is Kentaro Matsuura's model. User `n` skips each problem
#' with chance `q_skip[n] ~ uniform(0, 1)`, and otherwise solves it with chance
#' `F((pf[n] - d_true[q]) / sigma)`. An untouched problem whose label is more
#' than `band` below the user's hardest solve counts as skipped, one more than
#' `band` above it as failed, and any other, or an unrated one, as either. A
#' recorded failure is always a failure.
#'
#' The band is read from the data, so the model is not generative: its intervals
#' are too narrow, one hard solve puts a user near the top, and it cannot
#' predict solves. `band = Inf` has none of these effects.
#'
#' @section Cost:
#' Time grows with users plus problems plus recorded cells, where a cell closed
#' by a release date counts as recorded. The exception is `sigma = "problem"`,
#' in the post's model or in a log of solves alone: time then grows with users
#' times problems.
#'
#' @param data A judge from [skill_data()], [read_solves()], [aoj_data()] or
#'   [simulate_judge()]. Or an exam from [exam_data()], whose help has its
#'   model.
#' @param link String: `"logit"` or `"probit"`. By default the first, or the
#'   second in the post's model.
#' @param skill_df Number: the degrees of freedom of Student-t skills. `Inf`
#'   makes them normal.
#' @param label_sd Number in label units: how far a label may be from the true
#'   difficulty. By default a tenth of the scale; `0` fixes the difficulties.
#' @param band Number in label units, or `Inf`. By default a fifth of the scale
#'   or the median step between labels, whichever is larger.
#' @param edges String. With `"exact"`, the default, a gap of just `band` is
#'   inside the band, so results do not depend on the labels' unit. `"floating"`
#'   leaves that to rounding, as a Stan program does, and reproduces the post.
#' @param sigma String: one `"common"` sigma, or one for each `"problem"`, with
#'   `log(sigma[q]) ~ normal(log(sigma0), s_sigma)`, `sigma0 ~ half-normal(1)`
#'   and `s_sigma ~ half-normal(0.5)`.
#' @param attempts String: `"popularity"`, the default, or `"skip"`. Giving
#'   `band`, `edges` or `try_rate` chooses `"skip"`.
#' @param untouched String: what a problem with no submission means. It is
#'   `"unknown"`, or the judge knows that it was `"skipped"` (so every failure
#'   is recorded), or problems are compulsory and so it was `"failed"`. The last
#'   two have no band. By default `"unknown"`, except on an exam.
#' @param try_rate Number up to 0.99: the share of problems that you expect a
#'   user to try. It makes the prior of `q_skip` beta(`1 / try_rate - 1`, 1), in
#'   place of the uniform, which expects half. With `band = Inf` on a judge
#'   where few cells are solved, give it: twice the share solved is a fair
#'   guess.
#' @param ... [Sampler arguments][sampler_arguments].
#' @param period `"week"`, `"month"`, `"year"`, or a vector of the times at
#'   which periods start. Skill then changes over time: see [trajectories()].
#' @param discrimination String, for an exam: one for each `"item"`, the
#'   default, or one `"common"` to all.
#' @param guessing Logical, for an exam: may an item be got right by guessing?
#' @return A [fit][hmcfit_object] of class `skill_fit`.
#' @seealso [ranking()], [recommend()], [score_users()], [skill_plots]
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 60, problems = 40))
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
  ...,
  period = NULL,
  discrimination = NULL,
  guessing = FALSE
) {
  check_judge(data)
  arguments <- mget(setdiff(names(formals()), c("data", "...")))
  settings <- sampler_settings(list(...), 200L, names(formals()))
  if (inherits(data, "exam_data")) {
    return(fit_exam(data, arguments, settings))
  }
  if (!is.null(discrimination) || !isFALSE(guessing)) {
    fail(
      "{.arg discrimination} and {.arg guessing} are for exams. Use
       {.fn exam_data}."
    )
  }
  timed <- if (!is.null(period)) split_by_period(data, period)
  data <- timed$data %||% data
  options <- skill_options(data, arguments)
  options <- with_periods(options, timed)
  run_fit(new_fit("skill_fit", data, options, arguments), settings)
}
