#' Estimate users' skills and problems' difficulties
#'
#' Ranks the users of an online judge, a course or an exam from the problems
#' that each one solved, and estimates how hard each problem really is.
#' ```
#' judge <- read_solves("log.csv", "problems.csv")
#' fit <- fit_skill(judge)
#' ranking(fit)
#' ```
#'
#' A *label* is the difficulty that someone gave a problem beforehand, such as
#' a rating or a number of stars. Skills and difficulties are reported on the
#' labels' scale: a user has about an even chance on a problem whose difficulty
#' equals their skill. Problems need not all have a label.
#'
#' An *untouched* problem is one for which a user submitted nothing. It may have
#' been too hard, or they may never have looked at it. The default model tells
#' these apart by learning how active each user is, and how popular each problem
#' is. It also expects the odd solve from nowhere, so one copied answer counts
#' for little.
#'
#' If every user has a result on every problem, the data is an exam, and every
#' zero is a wrong answer. A table of 0 and 1 in which nobody seems to skip is
#' read in the same way. `print()` says how untouched problems were read, and
#' `untouched` lets you choose.
#'
#' The defaults suit most data. [skill_models] has the equations, and the model
#' from Kentaro Matsuura's blog post, which `attempts = "skip"` fits.
#'
#' @param data A judge from [skill_data()], [read_solves()], [aoj_data()] or
#'   [simulate_judge()]. Or an exam from [exam_data()], whose help has its
#'   model.
#' @param link String: `"logit"` or `"probit"`, as in [glm()]. By default the
#'   first, or the second in the post's model.
#' @param skill_df Number: the degrees of freedom of Student-t skills. `Inf`
#'   makes them normal.
#' @param label_sd Number in label units: how far a label may be from the true
#'   difficulty. By default a tenth of [skill_data()]'s `scale`. With `0`, the
#'   labels are taken as exact.
#' @param band Number in label units, or `Inf`, for the post's model: how far
#'   from a user's hardest solve an untouched problem is still in doubt. By
#'   default a fifth of the scale or the median step between labels, whichever
#'   is larger.
#' @param edges String. With `"exact"`, the default, a gap of just `band` is
#'   inside the band, so results do not depend on the labels' unit. `"floating"`
#'   leaves that to rounding, as a Stan program does, and reproduces the post.
#' @param sigma String. Sigma is how gradually the chance of a solve falls with
#'   difficulty. There is a `"common"` one, or one for each `"problem"`, with
#'   `log(sigma[q]) ~ normal(log(sigma0), s_sigma)`. `sigma0` then has the
#'   common prior. `log(s_sigma) ~ normal(log(0.3), 0.35)`, or in the post's
#'   model `s_sigma ~ half-normal(0.5)`.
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
#' @seealso [ranking()], [difficulties()], [recommend()], [score_users()],
#'   [skill_plots]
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
  options$periods <- timed$periods
  fit <- new_fit("skill_fit", data, options, arguments)
  if (has_popularity(fit)) {
    # Finding interests takes seconds on a large log, so a refusal comes first.
    plan_run(fit, settings)
    fit$options$mix <- period_interests(timed) %||% find_interests(data)
  }
  run_fit(fit, settings)
}
