# Skills and difficulties in label units. With no labels, the scale's origin and
# unit are arbitrary and wander from draw to draw, which would widen every
# interval alike. So each draw is put on the scale at which the users' skills
# have their usual mean and sd.

is_anchored <- function(fit) {
  is_exam_fit(fit) ||
    !all(is.na(fit$data$label)) ||
    length(fit$data$users) < 3 ||
    isTRUE(fit$options$plain_tables)
}

level_quantiles <- function(fit, name) {
  if (is_anchored(fit)) {
    return(
      stored_summary(fit, name)[, percent(usual_probs), drop = FALSE] *
        fit$data$scale
    )
  }
  draws <- spread_draws(fit, 2e7 %/% fit$dims$pf + 200)
  levels <- on_reported_scale(fit, draws_of(fit, name, TRUE, draws), draws)
  column_quantiles(levels, usual_probs)
}

# `levels` has a row for each of the fit's `draws`, which may repeat.
on_reported_scale <- function(fit, levels, draws) {
  if (is_anchored(fit)) {
    return(levels * fit$data$scale)
  }
  moments <- .Call(
    ffi_column_moments,
    t(draws_of(fit, "pf", TRUE, unique(draws)))
  )
  usual <- stored_summary(fit, "pf")
  centre <- mean(usual[, "mean"])
  spread <- sqrt(mean((usual[, "mean"] - centre)^2 + usual[, "sd"]^2))
  at <- match(draws, unique(draws))
  (centre + spread * (levels - moments[1, at]) / moments[2, at]) *
    fit$data$scale
}

# Without labels, nothing stops the scale from measuring when people were active
# or what they like. The sign of that is that hard problems are not the rare
# ones.
#' @export
cautions.skill_fit <- function(fit) {
  if (!all(is.na(fit$data$label)) || "d_true" %in% fit$dropped) {
    return(NULL)
  }
  solvers <- solve_counts(fit$data)$problems
  difficulty <- stored_summary(fit, "d_true")[, "mean"]
  agreement <- suppressWarnings(stats::cor(
    difficulty[solvers > 0],
    solvers[solvers > 0],
    method = "spearman"
  ))
  if (isTRUE(agreement > -0.6)) {
    "This log cannot be ranked without labels: the problems that the fit finds
     hard are not those that few solved, so its scale may measure era or topic.
     Give some problems a difficulty."
  }
}
