#' Predict solves and compare users
#'
#' `predict()` gives a user's chance of solving a problem, and `compare_users()`
#' the chance that one user is stronger than another. Both allow for the
#' uncertainty in the fit.
#'
#' @param object,fit A fit from [fit_skill()].
#' @param newdata Data frame with columns `user` and `problem`.
#' @param type String: `"success"` for the chance of solving the problem if it
#'   is tried (in a log with failures, if anything is submitted), or `"solved"`
#'   for that of trying and solving it, which a fit with a band refuses.
#' @param users Character vector of at most 1,000 users; by default the best
#'   ten.
#' @inheritParams ranking
#' @param ... Must be empty.
#' @return `predict()` gives a chance for each row. `compare_users()` gives the
#'   chance that each row's user is stronger than each column's.
#' @seealso [recommend()]
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 60, problems = 40))
#' predict(fit, data.frame(user = "user01", problem = c("p01", "p30")))
#' compare_users(fit, c("user01", "user02"))
predict.skill_fit <- function(object, newdata = NULL, type = "success", ...) {
  object <- fit_at(check_fit(object))
  check_no_dots(...)
  note_approximate(object)
  tried <- check_choice(type, c("success", "solved")) == "success"
  if (!tried) {
    check_generative(object)
  }
  pairs <- as_pairs(object, newdata)
  c(known_chances(object, pairs$user, pairs$problem, "mean", tried))
}

#' @rdname predict.skill_fit
#' @export
compare_users <- function(fit, users = NULL, at = NULL) {
  fit <- fit_at(check_fit(fit, "skill_fit"), at)
  note_approximate(fit)
  users <- users %||% utils::head(best_first(user_table(fit, NULL))$user, 10)
  at <- unique(find_members(users, fit$data, "user"))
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
