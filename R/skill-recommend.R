#' Predict solves, recommend problems and compare users
#'
#' Each averages over the posterior.
#'
#' @param object,fit A fit from [fit_skill()].
#' @param newdata Data frame with columns `user` and `problem`.
#' @param type String: `"success"` for the chance of solving the problem if it
#'   is tried, or `"solved"` for that of trying and solving it, which a fit with
#'   a band refuses.
#' @param user,users Character vector of users. By default `recommend()` serves
#'   everyone, and `compare_users()` takes the best ten; it takes at most 1,000.
#' @param mode String: `"easy"`, `"normal"` or `"hard"`, for a chance of success
#'   nearest 0.8, 0.5 or 0.2.
#' @param n Whole number of problems for each user.
#' @param candidates The problems to choose from: a character vector of the
#'   fit's, or labels as for [skill_data()]'s `difficulty`, which may include
#'   new problems. By default all of the fit's.
#' @param together Logical: one set for all the users? Fair matches that none of
#'   them has solved come first, and then the best for those who have not.
#'   `chance` is the mean among those.
#' @param ... Must be empty.
#' @return `predict()` gives a chance for each row. `recommend()` gives a data
#'   frame of `user`, `problem`, `label` and `chance`, best match first; with
#'   `together` it has `solved_by` in place of `user`. Past a million pairs of
#'   user and problem, each user's are chosen from a shortlist of those near the
#'   right difficulty. `compare_users()` gives the chance that each row's user
#'   is stronger than each column's.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 40, problems = 30))
#' recommend(fit, "user01", mode = "hard", n = 3)
#' recommend(fit, candidates = c(new1 = 300, new2 = 700), together = TRUE)
#' predict(fit, data.frame(user = "user01", problem = c("p01", "p30")))
#' compare_users(fit, c("user01", "user02"))
recommend <- function(
  fit,
  user = NULL,
  mode = "normal",
  n = 5,
  candidates = NULL,
  together = FALSE
) {
  check_fit(fit, "skill_fit")
  note_approximate(fit)
  target <- mode_chances[[check_choice(mode, names(mode_chances))]]
  n <- check_count(n)
  users <- unique(find_members(
    user %||% fit$data$users,
    fit$data$users,
    "user"
  ))
  if (length(users) == 0) {
    refuse(user, "user", "one or more users")
  }
  offered <- candidate_problems(fit, candidates)
  tables <- c(user_draws(fit, users, NULL, TRUE), offered$draws)
  cells <- solved_cells(fit$data)
  own <- which(cells$user %in% users)
  solved <- split(
    match(cells$problem[own], offered$known),
    factor(cells$user[own], users)
  )
  if (check_flag(together)) {
    return(recommend_together(fit, tables, offered, solved, target, n))
  }
  open <- open_problems(tables, solved, target, n, fit$options$link)
  who <- rep(seq_along(users), lengths(open))
  what <- as.integer(unlist(open))
  chance <- c(pair_chances(fit, tables, who, what, "mean"))
  best <- order(who, abs(chance - target))[sequence(lengths(open)) <= n]
  data.frame(
    user = fit$data$users[users[who[best]]],
    problem = offered$problem[what[best]],
    label = offered$label[what[best]],
    chance = chance[best]
  )
}

mode_chances <- c(easy = 0.8, normal = 0.5, hard = 0.2)

recommend_together <- function(fit, tables, offered, solved, target, n) {
  # Evenly spaced in skill, these stand for a large class as well as all would.
  by_skill <- order(colMeans(tables$skill))
  users <- by_skill[ceiling(
    stats::ppoints(min(length(by_skill), 500), 0.5) * length(by_skill)
  )]
  count <- length(offered$problem)
  chances <- pair_chances(
    fit,
    tables,
    rep(users, count),
    rep(seq_len(count), each = length(users)),
    "mean"
  )
  open <- vapply(
    solved[users],
    function(own) !seq_len(count) %in% own,
    logical(count)
  )
  chances <- t(matrix(chances, length(users)))
  table <- data.frame(
    problem = offered$problem,
    label = offered$label,
    chance = rowSums(chances * open) / rowSums(matrix(open, count)),
    solved_by = tabulate(as.integer(unlist(solved)), count)
  )
  # A problem already solved is as little use to a user as a very poor match.
  misfit <- rowMeans(matrix(ifelse(open, abs(chances - target), 0.6), count))
  ideal <- table$solved_by == 0 & abs(table$chance - target) < 0.25
  best <- order(!ideal, misfit)
  data.frame(
    table[utils::head(best[!is.nan(table$chance[best])], n), ],
    row.names = NULL
  )
}

# For each user, the unsolved candidates worth working out exactly.
open_problems <- function(tables, solved, target, n, link) {
  all <- seq_len(ncol(tables$difficulty))
  if (as.double(length(all)) * length(solved) <= 1e6) {
    return(lapply(solved, function(own) all[!all %in% own]))
  }
  # With everything taken as normal, the target is a gap of z sds.
  variance <- function(draws) pmax(colMeans(draws^2) - colMeans(draws)^2, 0)
  z <- stats::qnorm(target)
  luck <- colMeans(tables$sharpness^-2) * if (link == "logit") 1.7^2 else 1
  of_problem <- luck + variance(tables$difficulty)
  of_user <- variance(tables$skill)
  needed <- colMeans(tables$difficulty) +
    z * sqrt(of_problem + stats::median(of_user))
  extra <- sqrt(stats::median(of_problem) + of_user) -
    sqrt(stats::median(of_problem) + stats::median(of_user))
  rising <- order(needed)
  centre <- findInterval(colMeans(tables$skill) - z * extra, needed[rising])
  Map(
    function(own, at) {
      reach <- 30 + 2 * n + length(own)
      near <- seq(max(at - reach, 1), min(at + reach, length(all)))
      near <- near[!rising[near] %in% own]
      rising[utils::head(near[order(abs(near - at))], 60 + 4 * n)]
    },
    solved,
    centre
  )
}

# `known` has each candidate's number in the fit, or NA if it is new.
candidate_problems <- function(fit, candidates) {
  data <- fit$data
  named <- is.null(candidates) ||
    (is.character(candidates) && is.null(names(candidates)))
  table <- if (named) {
    at <- unique(find_members(
      candidates %||% data$problems,
      data$problems,
      "problem"
    ))
    list(problem = data$problems[at], label = data$label[at])
  } else {
    problem_table(candidates)
  }
  if (length(table$problem) == 0) {
    refuse(candidates, "candidates", "one or more problems")
  }
  known <- match(table$problem, data$problems)
  new <- is.na(known)
  draws <- problem_draws(fit, replace(known, new, 1L), NULL, TRUE)
  if (any(new)) {
    draws <- with_new_problems(fit, draws, new, table$label[new])
  }
  list(
    problem = table$problem,
    label = ifelse(new, table$label, data$label[known]),
    known = known,
    draws = draws
  )
}

with_new_problems <- function(fit, draws, new, label) {
  prior <- difficulty_prior(fit, label)
  count <- draw_count(fit)
  draws$difficulty[, new] <- outer(even_normals(count), prior$sd) +
    rep(prior$mean, each = count)
  if (fit$options$sigma == "problem") {
    spread <- c(draws_of(fit, "s_sigma")) * even_normals(count, sqrt(2))
    draws$sharpness[, new] <- exp(-spread) / c(draws_of(fit, "sigma0"))
  }
  draws
}

#' @rdname recommend
#' @export
predict.skill_fit <- function(object, newdata = NULL, type = "success", ...) {
  check_fit(object)
  check_no_dots(...)
  note_approximate(object)
  tried <- check_choice(type, c("success", "solved")) == "success"
  if (!tried) {
    check_generative(object)
  }
  pairs <- as_pairs(object, newdata)
  c(known_chances(object, pairs$user, pairs$problem, "mean", tried))
}

#' @rdname recommend
#' @export
compare_users <- function(fit, users = NULL) {
  check_fit(fit, "skill_fit")
  note_approximate(fit)
  users <- users %||% utils::head(best_first(user_table(fit, NULL))$user, 10)
  at <- unique(find_members(users, fit$data$users, "user"))
  if (!length(at) %in% 1:1000) {
    refuse(users, "users", "from 1 to 1,000 users")
  }
  skill <- draws_of(fit, "pf", at)
  names <- fit$data$users[at]
  chances <- matrix(
    NA_real_,
    length(at),
    length(at),
    dimnames = list(stronger = names, weaker = names)
  )
  for (i in seq_along(at)[-1]) {
    before <- seq_len(i - 1)
    chances[before, i] <- colMeans(skill[, before, drop = FALSE] > skill[, i])
    chances[i, before] <- 1 - chances[before, i]
  }
  chances
}
