#' Memberships, clusters and predictions of a mixture
#'
#' A row's *memberships* are its chances of belonging to each component, and its
#' *cluster* is the likeliest of them. Both need a
#' [relabelled][relabel_mixture()] fit, as fits are by default. Predictive
#' densities do not.
#'
#' @param fit,object A fit from [fit_mixture()].
#' @param newdata Data like the fit's, with columns matched by name where
#'   both have names. By default the fitted observations.
#' @param type String: `"membership"`, `"cluster"`, `"density"` (the posterior
#'   predictive density, given a multinomial row's total) or
#'   `"log_density"`.
#' @param exposure Numeric vector: the exposures of new counts.
#' @param ... Must be empty.
#' @return Memberships are the posterior mean of `u`, with a row an observation
#'   and a column a component. A cluster is the number of a row's largest
#'   membership.
#' @seealso `plot(fit, "components")` draws each component, and
#'   `plot(fit, "membership", truth = )` each observation's memberships, beside
#'   a vector of true classes if you have one.
#' @export
#' @examples
#' games <- simulate_dice()
#' fit <- fit_mixture(games, k = 2)
#' table(mixture_clusters(fit), attr(games, "truth"))
#' predict(fit, c(8, 7, 1, 2, 1, 1))
#' plot(fit, "membership", truth = attr(games, "truth"))
mixture_membership <- function(fit) {
  fit <- check_fit(fit, "mixture_fit")
  predict.mixture_fit(fit)
}

#' @rdname mixture_membership
#' @export
mixture_clusters <- function(fit) {
  fit <- check_fit(fit, "mixture_fit")
  predict.mixture_fit(fit, type = "cluster")
}

#' @rdname mixture_membership
#' @export
predict.mixture_fit <- function(
  object,
  newdata = NULL,
  type = "membership",
  exposure = NULL,
  ...
) {
  object <- check_fit(object)
  check_no_dots(...)
  type <- check_choice(
    type,
    c("membership", "cluster", "density", "log_density")
  )
  note_approximate(object)
  data <- new_observations(object$data, newdata, exposure)
  if (type %in% c("membership", "cluster")) {
    responsibilities <- mixture_rows(object, data, "mean")
    rownames(responsibilities) <- rownames(data$x)
    clusters <- stats::setNames(
      max.col(responsibilities, "first"),
      rownames(responsibilities)
    )
    return(if (type == "cluster") clusters else responsibilities)
  }
  logs <- unlist(lapply(
    in_batches(nrow(data$x), draw_count(object)),
    function(rows) {
      log_mean_exp(mixture_log_lik(object, take_rows(data, rows)))
    }
  ))
  stats::setNames(if (type == "density") exp(logs) else logs, rownames(data$x))
}

# A row a draw, with the constants that the sampler drops.
mixture_log_lik <- function(fit, data) {
  constant <- family_of(fit)$log_constant(fit, data)
  mixture_rows(fit, data, "log_lik") +
    rep(unname(constant), each = draw_count(fit))
}
