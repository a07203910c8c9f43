# In a log that spans years or courses, the strongest pattern is who was around
# for which problems. Left unexplained, skill and difficulty would drift into
# measuring it. So it is estimated first, and held: see src/skill/interests.h.

interest_count <- 16L
level_bands <- 8L

# Interests are kept if they raise a held-out cell's log chance by this much.
least_interest_gain <- 0.03

# A matrix for the `users` and one for the `problems`, with a row an interest.
find_interests <- function(data) {
  spec <- interest_spec(data, interest_count)
  found <- if (length(spec$user) >= 2000) {
    .Call(ffi_find_interests, c(spec, rough_bands(data, spec)))
  }
  if (isTRUE(found$gain > least_interest_gain)) {
    found[c("users", "problems")]
  } else {
    lapply(spec[c("users", "problems")], matrix, data = 1, nrow = 1)
  }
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
