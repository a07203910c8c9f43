# The problems that recommend() chooses among.

# For each user, the unsolved candidates worth working out exactly.
open_problems <- function(tables, solved, target, n, link) {
  all <- seq_len(ncol(tables$difficulty))
  if (as.double(length(all)) * length(solved) <= 1e6) {
    return(lapply(solved, function(own) all[!all %in% own]))
  }
  # With everything taken as normal, the target is a gap of z sds.
  variance <- function(draws) pmax(colMeans(draws^2) - colMeans(draws)^2, 0)
  z <- stats::qnorm(target)
  luck <- colMeans(tables$inverse_sigma^-2) * if (link == "logit") 1.7^2 else 1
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
      data,
      "problem"
    ))
    list(problem = data$problems[at], label = data$label[at])
  } else {
    problem_table(candidates)
  }
  if (length(table$problem) == 0) {
    refuse(candidates, "candidates", "one or more problems")
  }
  known <- match_problems(table$problem, data)
  new <- is.na(known)
  draws <- problem_draws(fit, replace(known, new, 1L), NULL, TRUE)
  # A try that ends with nothing to submit is a failure too.
  draws$r <- if (!is.null(draws$r)) pmax(draws$r, 1)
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
    draws$inverse_sigma[, new] <- exp(-spread) / c(draws_of(fit, "sigma0"))
  }
  draws
}

# Tags are separated by commas, semicolons or `|`.
tagged_candidates <- function(data, candidates, tags) {
  if (is.null(tags)) {
    return(candidates)
  }
  candidates <- candidates %||% data$problems
  is_named <- is.character(candidates) && is.null(names(candidates))
  table <- if (!is_named) problem_table(candidates)
  ids <- if (is_named) candidates else table$problem
  own <- strsplit(
    table$tags %||% as.character(data$tags)[match_problems(ids, data)],
    "[,;|]"
  )
  keys <- id_keys(as.character(unlist(own)))
  wanted <- id_keys(as_ids(tags, "tags"))
  if (length(wanted) == 0 || !all(wanted %in% keys)) {
    fail(c(
      "No problem has the tag {some_of(setdiff(wanted, keys))}.",
      i = "Tags come from a column {.field tags} in the table of problems. Check
           its spelling."
    ))
  }
  kept <- unique(rep(seq_along(ids), lengths(own))[keys %in% wanted])
  if (is_named) ids[kept] else stats::setNames(table$label, ids)[kept]
}
