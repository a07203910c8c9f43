#' Shrinkage priors
#'
#' A shrinkage prior tells [fit_sparse()] that most coefficients are near zero.
#' The default is the horseshoe, which removes noise and leaves large effects
#' alone. If you can guess how many predictors matter, say so:
#' ```
#' fit_sparse(mpg ~ ., mtcars, prior_horseshoe(expected_nonzero = 3))
#' ```
#'
#' Each prior makes `beta[j]` normal with sd `tau * lambda[j]`. The global scale
#' `tau` is shared by all, and by default is half-Cauchy(0, `sigma / sqrt(n)`)
#' for `n` rows. The priors differ in the local scales `lambda`:
#' * `prior_horseshoe()`: half-Cauchy(0, 1).
#' * `prior_horseshoe_plus()`: half-Cauchy(0, `eta`), with `eta` half-Cauchy
#'   too.
#' * `prior_lasso()`: `lambda^2` is exponential with mean 2.
#' * `prior_student_t()`: `lambda^2` is inverse-gamma(`df` / 2, `df` / 2).
#'
#' @section More columns than rows:
#' Hundreds of tiny coefficients could then absorb the noise, and make `sigma`
#' too small. So the two horseshoes gain a *point mass*: a coefficient may be
#' exactly zero. The `share` that are not is learnt from the data. For `p`
#' columns its prior is beta(5, `2 p / 3`), or beta(1, `max(p / 20, 1)`) in a
#' family that has no `sigma`. These expect 7 and 20 effects, and allow many
#' more. `tau` is then the size of those effects: `tau^2` is
#' inverse-gamma(3 / 2, 3 `s^2` / 2), with `s = 3 sigma / sqrt(n)`.
#'
#' Such data cannot tell many tiny effects from noise, and an unweighted
#' Gaussian fit allows for that. Every standardised coefficient also has a small
#' normal part with sd `omega`. Those parts make up a beta(0.15, 0.5) share of
#' the variance that the larger effects leave, and the root of that whole
#' variance stands for `sigma` in the priors above. So the interval for `sigma`
#' reaches far below its median, while predictions stay sharp.
#'
#' Columns often rise and fall together, as genes in one pathway do. Their small
#' effects can then add up to a large one along that common factor. So if the
#' columns have principal components that are stronger than chance would give,
#' the coefficients have one more normal part along those, with an sd near
#' `psi`. With `v` the variance that the larger effects leave,
#' `p psi^2 / (p psi^2 + v)` is beta(0.15, 0.5) too.
#'
#' With a point mass, `unconstrain_pars()` finds only one of the many points
#' that give the same parameters.
#'
#' @param point_mass Logical: `FALSE` gives the plain prior, and `TRUE` a point
#'   mass whatever the data's shape. By default there is one if the columns are
#'   standardised and outnumber the rows, and neither of the first two arguments
#'   is given.
#' @param expected_nonzero Number below the number of penalised columns `p`: a
#'   guess at how many matter. It multiplies the scale of `tau` by
#'   `expected_nonzero / (p - expected_nonzero)`.
#' @param global_scale Number: an absolute scale for `tau`, in place of that.
#' @param slab_scale,slab_df Numbers. A finite `slab_scale` gives Piironen and
#'   Vehtari's regularised horseshoe: the largest coefficients are Student-t
#'   with this scale and `slab_df`, and the fit gains the parameter `c`. The
#'   scale is in sds of `y`, or on the link's scale in a family that has no
#'   `sigma`. There, every prior has a slab of 2 unless you say otherwise, so
#'   that posterior means exist even if a column separates the outcomes.
#'   Otherwise the default is `Inf`.
#' @param df Number: degrees of freedom, from 0.1 to 1000.
#' @return A list of class `sparse_prior`.
#' @seealso [dkappa()] to compare them.
#' @export
#' @examples
#' prior_horseshoe(expected_nonzero = 5, slab_scale = 2)
#' fit_sparse(mpg ~ ., mtcars, prior = prior_lasso())
prior_horseshoe <- function(
  expected_nonzero = NULL,
  global_scale = NULL,
  slab_scale = NULL,
  slab_df = 4,
  point_mass = NULL
) {
  prior <- new_prior("horseshoe", expected_nonzero, global_scale, point_mass)
  if (!is.null(slab_scale)) {
    prior$slab_scale <- check_number(slab_scale, 1e-6, infinite = TRUE)
    prior$slab_given <- TRUE
  }
  prior$slab_df <- check_number(slab_df, 0.1, 1e6)
  prior
}

#' @rdname prior_horseshoe
#' @export
prior_horseshoe_plus <- function(
  expected_nonzero = NULL,
  global_scale = NULL,
  point_mass = NULL
) {
  new_prior("horseshoe_plus", expected_nonzero, global_scale, point_mass)
}

#' @rdname prior_horseshoe
#' @export
prior_lasso <- function(expected_nonzero = NULL, global_scale = NULL) {
  new_prior("lasso", expected_nonzero, global_scale)
}

#' @rdname prior_horseshoe
#' @export
prior_student_t <- function(
  df = 3,
  expected_nonzero = NULL,
  global_scale = NULL
) {
  prior <- new_prior("student_t", expected_nonzero, global_scale)
  prior$df <- check_number(df, 0.1, 1000)
  prior
}

# Each family's name in print, and how to draw lambda. The densities are in C.
prior_families <- list(
  horseshoe = list(
    name = "horseshoe",
    draw = function(n, df) abs(stats::rcauchy(n))
  ),
  horseshoe_plus = list(
    name = "horseshoe+",
    draw = function(n, df) abs(stats::rcauchy(n) * stats::rcauchy(n))
  ),
  lasso = list(
    name = "lasso",
    draw = function(n, df) sqrt(2 * stats::rexp(n))
  ),
  student_t = list(
    name = "Student-t",
    draw = function(n, df) sqrt(df / stats::rchisq(n, df))
  )
)

new_prior <- function(
  family,
  expected_nonzero,
  global_scale,
  point_mass = FALSE
) {
  if (!is.null(expected_nonzero) && !is.null(global_scale)) {
    fail("Give {.arg expected_nonzero} or {.arg global_scale}, not both.")
  }
  if (isTRUE(point_mass) && !is.null(expected_nonzero)) {
    fail(
      "A point mass learns how many columns matter. Leave out
       {.arg expected_nonzero}."
    )
  }
  structure(
    list(
      family = family,
      df = NA_real_,
      slab_scale = Inf,
      slab_df = 4,
      point_mass = if (!is.null(point_mass)) check_flag(point_mass),
      expected_nonzero = if (!is.null(expected_nonzero)) {
        check_number(expected_nonzero, 1e-6)
      },
      global_scale = if (!is.null(global_scale)) {
        check_number(global_scale, 1e-100, 1e100)
      }
    ),
    class = "sparse_prior"
  )
}

# The prior with what it left to the data and the family filled in.
complete_prior <- function(prior, design, standardize) {
  role <- design$columns$role
  free_rows <- nrow(design$x) - design$intercept - sum(role == "flat")
  prior$point_mass <- prior$point_mass %||%
    (startsWith(prior$family, "horseshoe") &&
      is.null(c(prior$expected_nonzero, prior$global_scale)) &&
      standardize &&
      sum(role == "penalised") > free_rows)
  if (
    !response_family(design)$has_sigma &&
      !isTRUE(prior$slab_given) &&
      is.infinite(prior$slab_scale)
  ) {
    prior[c("slab_scale", "slab_df")] <- list(2, 4)
  }
  prior
}

check_prior <- function(prior, arg = rlang::caller_arg(prior)) {
  if (!inherits(prior, "sparse_prior") || !is.list(prior)) {
    refuse(prior, arg, "a prior such as prior_horseshoe()")
  }
  check_choice(prior$family, names(prior_families))
  prior
}

#' @export
format.sparse_prior <- function(x, ...) {
  details <- c(
    if (isTRUE(x$point_mass)) "with a point mass",
    if (!is.na(x$df)) paste("df", x$df),
    if (!is.null(x$expected_nonzero)) {
      paste(x$expected_nonzero, "expected nonzero")
    },
    if (!is.null(x$global_scale)) paste("global scale", x$global_scale),
    if (is.finite(x$slab_scale)) {
      paste("slab scale", x$slab_scale, "and df", x$slab_df)
    }
  )
  name <- prior_families[[x$family]]$name
  if (length(details) > 0) paste0(name, " (", toString(details), ")") else name
}

#' @export
print.sparse_prior <- function(x, ...) {
  writeLines(paste("Prior:", format(x)))
  invisible(x)
}
