# Whether every unsolved cell is best read as a wrong answer: the judge leaves
# no cell untouched, or it is a table of 0 and 1 in which nobody seems to skip.
looks_like_exam <- function(data) {
  cells <- prod(lengths(data[c("users", "problems")]))
  solved <- data$cells$solved
  if (length(solved) == cells) {
    return(TRUE)
  }
  is_table(data) &&
    all(solved, na.rm = TRUE) &&
    cells - sum(is.na(solved)) < 20 * sum(solved, na.rm = TRUE) &&
    !slopes_differ(some_answers(data))
}

# Users by problems, evenly thinned to a size that is quick to work on.
some_answers <- function(data) {
  thinned <- function(names, most) {
    round(seq(1, length(names), length.out = min(length(names), most)))
  }
  users <- thinned(data$users, 600)
  problems <- thinned(data$problems, 300)
  at <- cbind(
    match(data$cells$user, users),
    match(data$cells$problem, problems)
  )
  kept <- !is.na(rowSums(at))
  answers <- matrix(0, length(users), length(problems))
  answers[at[kept, , drop = FALSE]] <- data$cells$solved[kept]
  answers
}

# On an exam everyone's chance falls with difficulty at about the same rate. One
# who skips misses easy problems too, and has a flatter slope than others with
# the same score. This fits Rasch's model and measures how much slopes vary.
slopes_differ <- function(answers) {
  shown <- !is.na(answers)
  answers[!shown] <- 0
  ability <- numeric(nrow(answers))
  ease <- numeric(ncol(answers))
  chances <- function() stats::plogis(outer(ability, ease, `+`)) * shown
  newton <- function(x, sums, p) {
    x + (sums(answers - p) - x / 9) / (sums(p * (1 - p)) + 1)
  }
  for (step in 1:12) {
    ease <- newton(ease, colSums, chances())
    ability <- newton(ability, rowSums, chances())
  }
  p <- chances()
  weight <- p * (1 - p)
  gap <- outer(-c(weight %*% ease) / (rowSums(weight) + 1e-9), ease, `+`)
  information <- rowSums(weight * gap^2) + 1e-9
  slope <- rowSums((answers - p) * gap) / information
  # Guessing flattens the slopes of the weak, so the trend is left out.
  trend <- stats::lm.wfit(cbind(1, ability, ability^2), slope, information)
  excess <- sum(information * trend$residuals^2) - trend$df.residual
  excess > 4 * sqrt(2 * nrow(answers)) && excess > 0.25^2 * sum(information)
}
