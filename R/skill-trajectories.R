#' Follow skill over time
#'
#' For a fit with a `period`. `trajectories()` gives each user's skill in each
#' period in which they were active, and `plot(fit, "trajectory", users)` draws
#' that, by default for the six best. `improvement()` gives the change between
#' two times.
#'
#' Each user has their own form, reach and activity in each period, as in
#' [skill_models]. Their first skill comes from the population, and each later
#' one is a step from the last:
#' ```
#' step ~ normal(drift * gap, s_walk * sqrt(gap))     gap: periods since it
#' drift ~ normal(0, 0.1);  log(s_walk) ~ normal(log(0.04), 0.5)
#' ```
#' If a course moves on, so that many problems are tried in some periods and
#' hardly at all in others, that is taken as what was set, and not as a change
#' of skill (for up to 60 periods).
#'
#' A period with no submission has no row, so a break is no evidence of
#' weakness. A problem that is solved is closed in the user's later periods,
#' which costs time and memory.
#'
#' @param fit A fit from [fit_skill()] with a `period`.
#' @param users Character vector of users; by default everyone.
#' @param from,to A date, time or number. Each stands for the user's last active
#'   period by then. By default their first period and their last.
#' @return Data frames in label units. `trajectories()` has `user`, the start of
#'   the `period`, the median `skill` with the bounds of its 50% and 95%
#'   intervals, and how many were `solved`.
#'
#'   `improvement()` has `user`, `gain`, `lower95`, `upper95` and the `chance`
#'   that the gain is positive, largest gain first. These are `NA` for a user
#'   who has no two periods to compare.
#' @export
#' @examples
#' example <- function(name) system.file("extdata", name, package = "hmcfit")
#' course <- read_solves(example("submissions.csv"), example("problems.csv"))
#' \donttest{
#' # This takes several seconds.
#' fit <- fit_skill(course, period = "month")
#' head(improvement(fit))
#' plot(fit, "trajectory", users = c("s01", "s02"))
#' }
trajectories <- function(fit, users = NULL) {
  fit <- check_timed_fit(fit)
  periods <- fit$options$periods
  table <- data.frame(
    user = periods$judge$users[periods$user],
    period = period_names(periods)[periods$period],
    interval_table(level_quantiles(fit, "pf"), "skill"),
    solved = solve_counts(fit$data)$users
  )
  at <- if (is.null(users)) {
    periods$user
  } else {
    find_members(users, periods$judge, "user")
  }
  data.frame(table[periods$user %in% at, ], row.names = NULL)
}

#' @rdname trajectories
#' @export
improvement <- function(fit, from = NULL, to = NULL) {
  fit <- check_timed_fit(fit)
  periods <- fit$options$periods
  users <- periods$judge$users
  first <- if (is.null(from)) {
    match(seq_along(users), periods$user)
  } else {
    rows_at(periods, from, "from")
  }
  last <- rows_at(periods, to, "to")
  if (!is.null(from) && any(first > last, na.rm = TRUE)) {
    fail("{.arg from} is after {.arg to}. Exchange them.")
  }
  known <- which(first < last)
  values <- matrix(
    NA_real_,
    length(users),
    4,
    dimnames = list(NULL, c("gain", "lower95", "upper95", "chance"))
  )
  for (at in if (length(known) > 0) {
    in_batches(length(known), draw_count(fit))
  }) {
    own <- known[at]
    gains <- fit$data$scale *
      (draws_of(fit, "pf", last[own]) - draws_of(fit, "pf", first[own]))
    values[own, ] <- cbind(
      column_quantiles(gains, c(0.5, 0.025, 0.975)),
      colMeans(gains > 0)
    )
  }
  data.frame(
    data.frame(user = users, values)[order(-values[, 1]), ],
    row.names = NULL
  )
}

check_timed_fit <- function(fit) {
  fit <- check_fit(fit, "skill_fit")
  if (!has_periods(fit)) {
    fail(
      "This fit has one skill for each user. Give {.fn fit_skill} a
       {.arg period}."
    )
  }
  note_approximate(fit)
  fit
}

plot_trajectory <- function(fit, users = NULL) {
  table <- trajectories(
    fit,
    users %||% utils::head(best_first(user_table(fit_at(fit), NULL))$user, 6)
  )
  if (!length(unique(table$user)) %in% 1:36) {
    refuse(users, "users", "from 1 to 36 users who have submitted")
  }
  ggplot2::ggplot(
    table,
    ggplot2::aes(
      .data$period,
      .data$skill,
      ymin = .data$lower95,
      ymax = .data$upper95
    )
  ) +
    ggplot2::geom_line(
      data = table[table$user %in% table$user[duplicated(table$user)], ],
      colour = safe_colours[["sky"]]
    ) +
    ggplot2::geom_pointrange(colour = safe_colours[["blue"]], size = 0.2) +
    ggplot2::facet_wrap(
      "user",
      ncol = ceiling(sqrt(length(unique(table$user))))
    ) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = "Start of period",
      y = "Skill (label units)",
      caption = "Medians and 95% intervals."
    ) +
    figure_theme()
}
