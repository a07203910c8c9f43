# In a log that spans years or courses, the strongest pattern is who was around
# for which problems. Left unexplained, skill and difficulty would drift into
# measuring it. So it is estimated first, and held: see src/skill/interests.h.

interest_counts <- c(2L, 4L, 8L, 16L)
level_bands <- 8L

# Interests are kept if they raise a held-out cell's log chance by this much.
least_interest_gain <- 0.03

# A matrix for the `users` and one for the `problems`, with a row an interest.
one_interest <- function(data) {
  lapply(lengths(data[c("users", "problems")]), matrix, data = 1, nrow = 1)
}

# Their number doubles for as long as that predicts held-out cells better.
find_interests <- function(data) {
  spec <- interest_spec(data, 1L)
  best <- one_interest(data)
  if (length(spec$user) < 2000) {
    return(best)
  }
  spec <- c(spec, rough_bands(data, spec))
  gain <- -Inf
  for (count in interest_counts) {
    found <- .Call(ffi_find_interests, replace(spec, "interests", count))
    if (!isTRUE(found$gain > gain)) {
      break
    }
    gain <- found$gain
    if (gain > least_interest_gain) {
      best <- found[c("users", "problems")]
    }
  }
  best
}

user_interests <- function(data, mix) {
  spec <- interest_spec(data, nrow(mix$users))
  given <- list(mix = mix$problems, share = rowMeans(mix$users))
  .Call(ffi_match_interests, c(spec, given))
}

interest_spec <- function(data, interests) {
  recorded <- !is.na(data$cells$solved)
  list(
    users = length(data$users),
    problems = length(data$problems),
    user = data$cells$user[recorded] - 1L,
    problem = data$cells$problem[recorded] - 1L,
    interests = interests
  )
}

# Problems are banded by label, or with no labels by rarity. Unrated ones have
# bands of their own, by the mean label of what their users tried.
rough_bands <- function(data, spec) {
  user <- spec$user + 1L
  problem <- spec$problem + 1L
  rated <- !is.na(data$label)
  level <- if (any(rated)) {
    data$label
  } else {
    -log(tabulate(problem, spec$problems))
  }
  mean_by <- function(values, group, count) {
    sums <- rowsum(cbind(values, !is.na(values)), group, na.rm = TRUE)
    replace(rep(NA, count), as.integer(rownames(sums)), sums[, 1] / sums[, 2])
  }
  if (any(rated) && !all(rated)) {
    skill <- mean_by(level[problem], user, spec$users)
    level[!rated] <- mean_by(skill[user], problem, spec$problems)[!rated]
  }
  # Each band has about as many cells. A member with no level goes in the
  # middle.
  band <- function(values, of_cell) {
    cuts <- stats::quantile(
      values[of_cell],
      seq_len(level_bands - 1) / level_bands,
      na.rm = TRUE
    )
    found <- findInterval(values, sort(cuts))
    replace(found, is.na(found), level_bands %/% 2L)
  }
  list(
    bands = 2L * level_bands,
    band = ifelse(
      rated,
      band(level, problem[rated[problem]]),
      band(level, problem[!rated[problem]]) + level_bands
    )
  )
}

# A course moves on from week to week, which must not look like a change of
# skill. So each period may have an interest, which is low for the problems that
# were not set then: those whose rate has fallen to a quarter of its peak, and
# those that nobody has yet tried. NULL if under a tenth of the open cells are
# like that, or if `timed` has no periods or too many.
period_interests <- function(timed) {
  data <- timed$data
  period <- timed$periods$period
  if (is.null(period) || length(unique(period)) > 60) {
    return(NULL)
  }
  period <- match(period, sort(unique(period)))
  size <- c(max(period), length(data$problems))
  tally <- function(rows) {
    at <- period[data$cells$user[rows]] +
      size[1] * (data$cells$problem[rows] - 1)
    matrix(tabulate(at, prod(size)), size[1])
  }
  seen <- tally(!is.na(data$cells$solved))
  open <- tabulate(period) - tally(is.na(data$cells$solved))
  rate <- seen / (open + 1)
  peak <- max.col(t(rate), "first")[col(rate)]
  at_peak <- open * rate[cbind(peak, c(col(rate)))]
  is_off <- at_peak >= 5 &
    ifelse(row(rate) > peak, seen < at_peak / 4, seen == 0)
  if (sum(open[is_off]) > sum(open) / 10) {
    list(
      users = diag(size[1])[, period, drop = FALSE],
      problems = ifelse(is_off, (seen + 0.1) / at_peak, 1)
    )
  }
}
