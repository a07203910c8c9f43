#' Explain a user's skill
#'
#' Shows which of a user's results matter most, in words that a student can
#' follow. Each result is taken away in turn, as if the problem had not been on
#' offer, and the skill is worked out again as [score_users()] would. In a fit
#' with a `period`, these are the results of the user's latest period.
#'
#' A failure on a hard problem may count in a user's favour, since people seldom
#' submit to problems that are far beyond them.
#'
#' @param fit A fit from [fit_skill()].
#' @param user String: one of its users.
#' @param n Whole number of results to show in each list.
#' @param x A result of `explain_user()`.
#' @param ... Must be empty.
#' @return A list of the user's row of the `ranking`; their `results`, most
#'   telling first, with the `chance` of solving each problem if it is tried and
#'   the `effect` of the result on their skill; the `surprises` among those;
#'   their `hardest` solve; and `rank_without_hardest`. Of a long record, the 30
#'   least likely results are examined.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 60, problems = 40))
#' explain_user(fit, ranking(fit)$user[1])
explain_user <- function(fit, user, n = 5) {
  fit <- check_fit(fit, "skill_fit")
  n <- check_count(n)
  periods <- fit$options$periods
  data <- periods$judge %||% fit$data
  at <- find_members(user, data, "user")
  if (length(at) != 1) {
    refuse(user, "user", "one user")
  }
  row <- if (is.null(periods)) at else rows_at(periods, NULL)[at]
  cells <- fit$data$cells[fit$data$cells$user %in% row, ]
  tried <- cells[!is.na(cells$solved), ]
  if (nrow(tried) == 0) {
    fail("{.val {user}} has no results, so there is nothing to explain.")
  }
  results <- data.frame(
    problem = data$problems[tried$problem],
    solved = tried$solved
  )
  results$chance <- stats::predict(
    fit,
    data.frame(user = data$users[at], problem = results$problem)
  )
  hardest <- which(results$solved)[which.min(results$chance[results$solved])]
  examined <- union(
    hardest,
    utils::head(order(-abs(results$solved - results$chance)), 30)
  )
  scores <- scores_without(fit, cells, tried$problem[examined])
  results <- cbind(
    results[examined, ],
    effect = scores$skill[1] - scores$skill[-1]
  )
  table <- ranking(fit)
  own <- table[table$user == data$users[at], ]
  others <- table$skill[!is.na(table$rank) & table$user != own$user]
  unlikely <- results[abs(results$solved - results$chance) > 0.8, ]
  structure(
    list(
      ranking = own,
      results = utils::head(results[order(-abs(results$effect)), ], n),
      surprises = utils::head(unlikely, n),
      hardest = results$problem[seq_along(hardest)],
      rank_without_hardest = if (length(hardest) > 0) {
        1L + sum(others > own$skill - results$effect[1])
      }
    ),
    class = "user_explanation"
  )
}

# The user's whole record, and then a copy that lacks each of `problems`.
scores_without <- function(fit, cells, problems) {
  data <- fit$data
  data$users <- as.character(0:length(problems))
  copies <- cells[rep(seq_len(nrow(cells)), length(data$users)), ]
  copies$user <- rep(seq_along(data$users), each = nrow(cells))
  copies$solved[copies$problem == c(0, problems)[copies$user]] <- NA
  data$cells <- if (is_exam_fit(fit)) {
    copies[!is.na(copies$solved), ]
  } else {
    copies
  }
  data$past <- if (has_periods(fit)) past_of_row(fit, cells$user[1])
  score_judge(fit, data)
}

#' @rdname explain_user
#' @export
print.user_explanation <- function(x, ...) {
  own <- x$ranking
  number <- function(value) format(signif(value, 3), trim = TRUE)
  outcome <- function(table) {
    paste(ifelse(table$solved, "Solved", "Failed"), table$problem)
  }
  writeLines(c(
    sprintf(
      "%s has a skill of about %s, and very likely between %s and %s.",
      own$user,
      number(own$skill),
      number(own$lower95),
      number(own$upper95)
    ),
    if (is.na(own$rank)) {
      "There are too few solves for a rank."
    } else {
      sprintf(
        "That is rank %d, though it could be from %d to %d.",
        own$rank,
        own$rank_lower95,
        own$rank_upper95
      )
    },
    "",
    "The results that count most, and what each does to the skill:",
    sprintf("  %s: %+.2g", outcome(x$results), x$results$effect),
    if (nrow(x$surprises) > 0) {
      c("", "Surprises, and the chance that there was of a solve:")
    },
    sprintf("  %s: %.0f%%", outcome(x$surprises), 100 * x$surprises$chance),
    if (!is.na(own$rank)) {
      sprintf(
        "\nWithout the hardest solve, %s, the rank would be %d.",
        x$hardest,
        x$rank_without_hardest
      )
    }
  ))
  invisible(x)
}
