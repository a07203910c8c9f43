#' Score new users without a refit
#'
#' Samples each new user's skill against the fit's own draws of the problems and
#' of the population, which the new users do not change. The fit decides the
#' result.
#'
#' @param fit A fit from [fit_skill()].
#' @param solves The new users' solves: a judge, or anything that [skill_data()]
#'   takes. Problems that the fit does not have are reported and left out.
#' @param ... Other arguments of [skill_data()], by name.
#' @return Rows like [ranking()]'s. A rank is the place that the user would take
#'   among the fit's ranked users.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 40, problems = 30))
#' score_users(fit, data.frame(user = "new", problem = c("p01", "p02", "p09")))
score_users <- function(fit, solves, ...) {
  check_fit(fit, "skill_fit")
  note_approximate(fit)
  newcomers <- new_fit(
    "skill_fit",
    newcomer_judge(fit$data, solves, ...),
    fit$options
  )
  count <- length(newcomers$data$users)
  spec <- model_spec(newcomers)
  spec$model <- "newcomers"
  spec$frozen <- frozen_draws(fit, newcomers)
  settings <- sampler_settings(
    list(
      chains = 2,
      iter = 560,
      warmup = 60,
      seed = fit$sampler$seed,
      cores = cores_for(count * 1e4)
    ),
    0
  )
  draws <- run_briefly(spec, settings, seq_len(2 * count))
  found <- summarise_array(
    draws,
    seq_len(2 * count),
    diagnose = FALSE,
    cores = settings$cores
  )$overall
  skills <- interval_table(
    found[seq_len(count), , drop = FALSE] * fit$data$scale,
    "skill"
  )
  others <- user_table(fit, NULL)
  place <- function(skill) {
    1L + findInterval(-skill, sort(-others$skill[!is.na(others$rank)]))
  }
  solved <- solve_counts(newcomers$data)$users
  ranked <- ifelse(solved >= usual_min_solved(others$solved), 1L, NA)
  best_first(data.frame(
    rank = ranked * place(skills$skill),
    user = newcomers$data$users,
    skills,
    rank_lower95 = ranked * place(skills$upper95),
    rank_upper95 = ranked * place(skills$lower95),
    q_skip = unname(found[count + seq_len(count), "50%"]),
    solved
  ))
}

# The new users' cells, on the fit's problems.
newcomer_judge <- function(data, solves, ...) {
  if (inherits(solves, "skill_data")) {
    check_no_dots(...)
    check_judge(solves)
  } else {
    check_names(list(...), names(formals(skill_data))[-(1:3)])
    dated <- is.data.frame(solves) &&
      !is.null(data$released) &&
      length(find_column(names(solves), "time", list(...)[["time"]])) > 0
    dates <- if (dated) {
      data.frame(problem = data$problems, released = data$released)
    }
    solves <- skill_data(solves, dates, ...)
  }
  at <- match(solves$problems, data$problems)
  if (all(is.na(at))) {
    fail(
      "No problem in {.arg solves} is in the fit, which has
       {some_of(data$problems, 3)}. Spell them alike."
    )
  }
  if (anyNA(at)) {
    cli::cli_inform(
      "Left out problems that the fit does not have:
       {some_of(solves$problems[is.na(at)])}."
    )
  }
  data$users <- solves$users
  data$cells <- solves$cells
  data$cells$problem <- at[data$cells$problem]
  data$cells <- data$cells[!is.na(data$cells$problem), ]
  data
}

# A column for each of some draws, laid out as the newcomers' own draws would
# be.
frozen_draws <- function(fit, newcomers) {
  draws <- spread_draws(fit, 128)
  dims <- parameter_dims(newcomers)
  t(do.call(
    cbind,
    lapply(names(dims), function(name) {
      if (name %in% c("pf", "q_skip", "activity")) {
        matrix(0.5, length(draws), dims[[name]])
      } else {
        draws_of(fit, name, TRUE, draws)
      }
    })
  ))
}
