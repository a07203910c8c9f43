# Skill over time. The fit's judge has a row for each user in each period in
# which they were active, and `options$periods` says whose and which: its `user`
# and `period`, each period's `start`, and the whole `judge`.

has_periods <- function(fit) !is.null(fit$options$periods)

# The judge's `times`, which are read now if nothing needed them before.
submission_times <- function(data) {
  if (is.null(data$times)) {
    fail(c(
      "{.arg period} needs the times of submissions, and this judge has none.",
      i = "Read a log that has a column of times. A judge saved by hmcfit 0.1.0
           did not keep them, and needs reading again."
    ))
  }
  times <- data$times$read %||% as_times(data$times$given, "time", data$times)
  if (anyNA(times$seconds)) {
    fail("A submission has no time. Fill it in, or remove its row.")
  }
  times
}

period_starts <- function(period, times, options) {
  if (rlang::is_string(period)) {
    unit <- check_choice(period, c("week", "month", "year"))
    if (!times$calendar) {
      fail(
        "The times are plain numbers, so {.arg period} must be numbers too: the
         breaks."
      )
    }
    ends <- as.Date(format(
      .POSIXct(range(times$seconds), options$tz),
      "%Y-%m-%d"
    ))
    days <- seq(as.Date(cut(ends[1], unit)), ends[2], unit)
    return(as.double(as.POSIXct(format(days), options$tz)))
  }
  breaks <- as_times(period, "period", options)
  check_comparable(times, breaks, "period")
  if (length(period) == 0 || !all(is.finite(breaks$seconds))) {
    refuse(
      period,
      "period",
      "\"week\", \"month\", \"year\", or the times at which periods start"
    )
  }
  first <- min(times$seconds)
  sort(unique(c(if (first < min(breaks$seconds)) first, breaks$seconds)))
}

# A list of the judge of rows, as `data`, and of `periods`.
split_by_period <- function(data, period) {
  times <- submission_times(data)
  start <- period_starts(period, times, data$times)
  log <- data$times
  count <- as.double(length(start))
  key <- (log$user - 1) * count + findInterval(times$seconds, start)
  keys <- sort(unique(key))
  user <- as.integer((keys - 1) %/% count + 1)
  if (!anyDuplicated(user)) {
    fail(
      "No user was active in two periods. Use a shorter {.arg period}, or none."
    )
  }
  periods <- list(
    user = user,
    period = as.integer((keys - 1) %% count + 1),
    start = start,
    calendar = times$calendar,
    judge = data
  )
  row <- match(key, keys)
  judged <- !is.na(log$solved)
  rows <- data[c("problems", "label", "released", "record")]
  rows$users <- paste(data$users[user], period_names(periods)[periods$period])
  rows$cells <- close_solved(
    merge_submissions(row[judged], log$problem[judged], log$solved[judged]),
    user,
    length(data$problems)
  )
  if (!is.null(rows$released)) {
    rows <- close_unreleased(rows, row, latest(times))
  }
  list(data = new_judge(rows, data$scale), periods = periods)
}

# Once solved, a problem is not open in the user's later rows.
close_solved <- function(cells, user, problems) {
  key <- user[cells$user] * as.double(problems) + cells$problem
  solves <- which(cells$solved)
  solves <- solves[!duplicated(key[solves])]
  solved_in <- cells$user[solves][match(key, key[solves])]
  last_row <- length(user) + 1L - match(user, rev(user))
  later <- last_row[cells$user[solves]] - cells$user[solves]
  check_memory(100 * sum(as.double(later)), "Use a longer {.arg period}.")
  rbind(
    cells[is.na(solved_in) | cells$user <= solved_in, ],
    data.frame(
      user = sequence(later, cells$user[solves] + 1L),
      problem = rep(cells$problem[solves], later),
      solved = rep(NA, sum(later))
    )
  )
}

period_names <- function(periods) {
  if (periods$calendar) {
    as.Date(format(.POSIXct(periods$start, periods$judge$times$tz), "%Y-%m-%d"))
  } else {
    periods$start
  }
}

# The periods since the user's last row, or 0 in their first.
period_gaps <- function(periods) {
  if (!is.null(periods)) c(0, diff(periods$period)) * duplicated(periods$user)
}

# Each user's last row that starts by `at`; NA if they have none.
rows_at <- function(periods, at, arg) {
  last <- Inf
  if (!is.null(at)) {
    time <- as_times(at, arg, periods$judge$times)
    if (!is_number(time$seconds)) {
      refuse(at, arg, "one date, time or number")
    }
    check_comparable(periods, time, arg)
    last <- findInterval(latest(time), periods$start)
  }
  rows <- rev(which(periods$period <= last))
  rows[match(seq_along(periods$judge$users), periods$user[rows])]
}

# The fit as if it had no periods, and each user the skill that they had `at`
# that time.
fit_at <- function(fit, at = NULL) {
  if (!has_periods(fit)) {
    if (!is.null(at)) {
      fail("{.arg at} needs a fit with {.arg period}. Leave it out.")
    }
    return(fit)
  }
  check_complete(fit)
  periods <- fit$options$periods
  rows <- rows_at(periods, at, "at")
  users <- which(!is.na(rows))
  if (length(users) == 0) {
    fail("Nobody had submitted by then. Give a later {.arg at}.")
  }
  rows <- rows[users]
  of_users <- intersect(
    names(fit$dims),
    c("pf", "reach", "activity", "accuracy")
  )
  kept <- setdiff(names(fit$dims), c("drift", "s_walk"))
  columns <- c(
    unlist(lapply(kept, function(name) {
      select_pars(fit, name)[[1]]$columns[
        if (name %in% of_users) rows else TRUE
      ]
    })),
    dim(fit$draws)[3]
  )
  cells <- fit$data$cells
  cells$user <- match(periods$user[cells$user], users)
  past <- which(fit$data$cells$user <= rows[cells$user] & !is.na(cells$solved))
  fit$data <- periods$judge
  fit$data$users <- fit$data$users[users]
  fit$data$cells <- merge_submissions(
    cells$user[past],
    cells$problem[past],
    cells$solved[past]
  )
  fit$dims <- replace(fit$dims[kept], of_users, length(rows))
  fit$draws <- array(
    take_draws(fit$draws, columns),
    c(dim(fit$draws)[1:2], length(columns))
  )
  fit$summaries <- list(
    overall = fit$summaries$overall[columns, , drop = FALSE]
  )
  fit$options$mix$users <- fit$options$mix$users[, rows, drop = FALSE]
  fit$options$periods <- NULL
  fit$options$is_snapshot <- TRUE
  seal(fit)
}
