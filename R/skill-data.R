#' Prepare a judge's data
#'
#' @param solves Either a matrix with a row a problem and a column a user
#'   (dense, or sparse from the Matrix package), holding 1 for solved, 0 for not
#'   and `NA` for not available; or a data frame with columns `user` and
#'   `problem` and a row a solve.
#' @param difficulty The problems' labels: a numeric vector or ordered factor in
#'   the matrix's row order or named by problem, or a data frame with columns
#'   `problem` and `difficulty`. An ordered factor counts as 1, 2, 3 and so on.
#'   A problem with no label, or `NA`, is unrated.
#' @param scale Number that labels are divided by; by default ten elevenths of
#'   their range. With no labels, or all equal, every problem is unrated and
#'   difficulties are about 500 on a scale of 1000.
#' @return A list of class `skill_data`, for [fit_skill()].
#' @seealso [skill_plots] for its three figures.
#' @export
#' @examples
#' solves <- data.frame(
#'   user = c("u1", "u1", "u2", "u3"),
#'   problem = c("A", "B", "A", "C")
#' )
#' skill_data(solves, c(A = 100, B = 300, C = 500))
skill_data <- function(solves, difficulty = NULL, scale = NULL) {
  judge <- if (is.data.frame(solves)) {
    judge_from_log(solves, problem_table(difficulty))
  } else {
    judge_from_matrix(solves, difficulty)
  }
  new_judge(judge, scale)
}

# `judge` has `users`, `problems`, their `label`s, and `cells`: a data frame of
# the `user` and `problem` numbers of each recorded cell and whether it was
# `solved`, which is NA if it was not available.
new_judge <- function(judge, scale = NULL) {
  known <- unique(judge$label[!is.na(judge$label)])
  rated <- length(known) > 1
  if (!rated) {
    judge$label[] <- NA_real_
  }
  scale <- scale %||% if (rated) diff(range(known)) * 10 / 11 else 1000
  cells <- judge$cells[order(judge$cells$user, judge$cells$problem), ]
  rownames(cells) <- NULL
  structure(
    list(
      format = format_version,
      users = judge$users,
      problems = judge$problems,
      label = judge$label,
      scale = check_number(scale, 0, above = TRUE),
      cells = cells
    ),
    class = "skill_data"
  )
}

check_judge <- function(data, arg = rlang::caller_arg(data)) {
  if (!inherits(data, "skill_data") || !is.list(data)) {
    refuse(data, arg, "a judge from skill_data()")
  }
  check_format(data, arg)
  within <- function(index, names) {
    is.integer(index) &&
      !anyNA(index) &&
      is.character(names) &&
      (length(index) == 0 || (min(index) >= 1 && max(index) <= length(names)))
  }
  intact <- is.data.frame(data$cells) &&
    all(
      within(data$cells$user, data$users),
      is.logical(data$cells$solved),
      within(data$cells$problem, data$problems),
      is.double(data$label),
      length(data$label) == length(data$problems),
      is_number(data$scale)
    )
  if (!intact) damaged(arg)
}

solved_cells <- function(data) {
  keep <- which(data$cells$solved)
  list(user = data$cells$user[keep], problem = data$cells$problem[keep])
}

solve_counts <- function(data) {
  cells <- solved_cells(data)
  list(
    users = tabulate(cells$user, length(data$users)),
    problems = tabulate(cells$problem, length(data$problems))
  )
}

# Each user's highest `level` among their solves; NA if none has one.
hardest_solved <- function(data, level = data$label) {
  cells <- solved_cells(data)
  rising <- order(rank(level, "keep", "first")[cells$problem], na.last = NA)
  hardest <- rep(NA_real_, length(data$users))
  hardest[cells$user[rising]] <- level[cells$problem[rising]]
  hardest
}

judge_size <- function(data) {
  toString(c(
    counted(length(data$users), "user"),
    counted(length(data$problems), "problem"),
    counted(sum(data$cells$solved, na.rm = TRUE), "solve")
  ))
}

#' @export
print.skill_data <- function(x, ...) {
  check_judge(x)
  unrated <- sum(is.na(x$label))
  unavailable <- sum(is.na(x$cells$solved))
  writeLines(strwrap(
    exdent = 2,
    c(
      paste0("A judge with ", judge_size(x), "."),
      if (unrated < length(x$label)) {
        ends <- signif(c(range(x$label, na.rm = TRUE), x$scale), 6)
        sprintf(
          "Labels run from %s to %s; the scale is %s.",
          ends[1],
          ends[2],
          ends[3]
        )
      },
      if (unrated > 0) paste0("Unrated: ", counted(unrated, "problem"), "."),
      if (unavailable > 0) {
        paste0("Not available: ", counted(unavailable, "cell"), ".")
      }
    )
  ))
  invisible(x)
}
