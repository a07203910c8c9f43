# The skill model as the C code and the shared R code see it.

#' @export
parameter_dims.skill_fit <- function(fit) {
  users <- length(fit$data$users)
  problems <- length(fit$data$problems)
  popularity <- identical(fit$options$attempts, "popularity")
  skips <- !popularity && !identical(fit$options$untouched, "failed")
  scalars <- function(...) rlang::rep_named(c(...), list(integer()))
  c(
    list(pf = users, d_true = problems),
    if (skips) list(q_skip = users),
    if (popularity) list(activity = users, popularity = problems),
    scalars("mu_pf", "s_pf"),
    if (identical(fit$options$sigma, "problem")) {
      c(list(sigma = problems), scalars("sigma0", "s_sigma"))
    } else {
      scalars("sigma")
    },
    if (popularity) scalars("mu_a", "s_a", "slope", "s_b")
  )
}

# In the order of coordinate_transform in src/models/skill.h.
skill_transforms <- list(
  none = c("activity", "popularity", "mu_a", "slope"),
  shift = c("pf", "d_true", "mu_pf"),
  log = c("s_pf", "sigma", "sigma0", "s_sigma", "s_a", "s_b"),
  logit = "q_skip"
)

# The prior of each difficulty, in scaled units about `origin`. Rounding makes
# the sampler's input, and so its draws, the same whatever the labels' unit.
difficulty_prior <- function(fit, label = fit$data$label) {
  scale <- fit$data$scale
  known <- fit$data$label[!is.na(fit$data$label)] / scale
  origin <- if (length(known)) mean(known) else 0.5
  spread <- if (length(known)) stats::sd(known) else 0.25
  sd <- ifelse(is.na(label), spread, fit$options$label_sd / scale)
  mean <- ifelse(is.na(label), 0, label / scale - origin)
  list(origin = origin, mean = round(mean, 10), sd = round(sd, 10))
}

# The parameter and the transform of each unconstrained coordinate.
skill_coordinates <- function(fit, prior = difficulty_prior(fit)) {
  sizes <- sizes_of(parameter_dims(fit))
  sizes[["d_true"]] <- sum(prior$sd > 0)
  kinds <- rep(seq_along(skill_transforms), lengths(skill_transforms))
  kind <- kinds[match(names(sizes), unlist(skill_transforms))]
  list(
    first = as.list(cumsum(sizes) - sizes),
    transform = structure(
      rep(kind, sizes),
      levels = names(skill_transforms),
      class = "factor"
    )
  )
}

#' @export
model_spec.skill_fit <- function(fit) {
  prior <- difficulty_prior(fit)
  coordinates <- skill_coordinates(fit, prior)
  cells <- fit$data$cells
  sides <- judge_sides(fit$data, fit$options)
  list(
    model = "skill",
    dim = length(coordinates$transform),
    shift = prior$origin * (coordinates$transform == "shift"),
    layout = coordinates$first,
    transform = as.integer(coordinates$transform) - 1L,
    users = c(sides$users, list(of_cell = cells$user - 1L)),
    problems = c(sides$problems, list(of_cell = cells$problem - 1L)),
    state = replace(as.integer(cells$solved), is.na(cells$solved), 2L),
    label = prior$mean,
    label_sd = prior$sd,
    origin = prior$origin,
    unrated = which(is.na(fit$data$label)) - 1L,
    logit = fit$options$link == "logit",
    skill_df = fit$options$skill_df,
    prior_skips = 1 / (fit$options$try_rate %||% 0.5) - 1,
    start = skill_start(fit, prior)
  )
}

# A rough guess from the data, in the sampler's coordinates.
skill_start <- function(fit, prior) {
  data <- fit$data
  solved <- solve_counts(data)
  score <- function(x) stats::qnorm(rank(x) / (length(x) + 1))
  level <- ifelse(
    is.na(data$label),
    -prior$sd * score(solved$problems),
    prior$mean
  )
  skill <- hardest_solved(data, level)
  skill[is.na(skill)] <- min(level)
  in_reach <- findInterval(skill, sort(level))
  tries <- stats::qlogis((solved$users + 1) / (in_reach + 2))
  skill <- skill - 0.05
  guess <- list(
    pf = skill,
    d_true = level[prior$sd > 0],
    q_skip = -tries,
    activity = tries,
    popularity = 0 * level,
    mu_pf = mean(skill),
    s_pf = log(0.25),
    sigma = rep(log(0.1), prod(parameter_dims(fit)$sigma)),
    sigma0 = log(0.1),
    s_sigma = log(0.3),
    mu_a = mean(tries),
    s_a = 0,
    slope = 0,
    s_b = 0
  )
  round(unlist(guess[names(parameter_dims(fit))], use.names = FALSE), 8)
}

#' @export
unconstrain.skill_fit <- function(fit, spec, values) {
  values$d_true <- values$d_true[difficulty_prior(fit)$sd > 0]
  x <- unlist(values, use.names = FALSE)
  transform <- skill_coordinates(fit)$transform
  x[transform == "log"] <- log(x[transform == "log"])
  x[transform == "logit"] <- stats::qlogis(x[transform == "logit"])
  x
}

#' @export
log_jacobian.skill_fit <- function(fit, upars) {
  transform <- skill_coordinates(fit)$transform
  logs <- transform == "log"
  logits <- transform == "logit"
  list(
    value = sum(upars[logs], stats::dlogis(upars[logits], log = TRUE)),
    gradient = logs - logits * tanh(upars / 2)
  )
}

#' @export
overview.skill_fit <- function(fit) {
  dims <- parameter_dims(fit)
  list(
    title = c(
      paste0("Skill model: ", judge_size(fit$data), "."),
      sprintf(
        "Parameters are in label units divided by %s; see ranking() and %s",
        format(fit$data$scale, digits = 4),
        "difficulties()."
      )
    ),
    sampler = "HMC by blocks, with exact shift and stretch moves",
    pars = names(dims)[lengths(dims) == 0]
  )
}

#' @export
iteration_seconds.skill_fit <- function(fit) {
  sizes <- lengths(fit$data[c("users", "problems")])
  on_mesh <- fit$options$sigma == "common" && fit$options$attempts == "skip"
  1e-6 *
    max(sum(sizes), 300) +
    5e-9 * nrow(fit$data$cells) +
    if (on_mesh) 0 else 5e-9 * prod(sizes)
}
