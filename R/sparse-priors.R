#' Shrinkage priors
#'
#' Priors for [fit_sparse()]. Each makes `beta[j]` normal with sd
#' `tau * lambda[j]`, and they differ in the local scales `lambda`:
#' * `prior_horseshoe()`: half-Cauchy(0, 1).
#' * `prior_horseshoe_plus()`: half-Cauchy(0, `eta`), with `eta` half-Cauchy
#'   too.
#' * `prior_lasso()`: `lambda^2` is exponential with mean 2.
#' * `prior_student_t()`: `lambda^2` is inverse-gamma(`df` / 2, `df` / 2).
#'
#' The global scale `tau` is half-Cauchy(0, `sigma / sqrt(n)`) by default, which
#' does not depend on the units of `y`.
#'
#' With `p` standardised columns and only `m < p` rows (less any unpenalised
#' terms), that tail would let a horseshoe absorb the noise. So its default is
#' multiplied by `exp(-(tau / limit)^4 / 2)`, where
#' `limit = sigma / sqrt(n) * m / (p - m)` is the `tau` that expects `m`
#' effective coefficients. Giving either of the next two arguments removes that
#' factor: `expected_nonzero = p / 2` is the plain half-Cauchy.
#'
#' @param expected_nonzero Number below the number of penalised columns `p`: a
#'   guess at how many matter. It multiplies the scale of `tau` by
#'   `expected_nonzero / (p - expected_nonzero)`.
#' @param global_scale Number: an absolute scale for `tau`, in place of that.
#' @param slab_scale,slab_df Numbers. A finite `slab_scale`, in sds of `y`,
#'   gives Piironen and Vehtari's regularised horseshoe: the largest
#'   coefficients are Student-t with this scale and `slab_df`. The fit gains the
#'   parameter `c`.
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
  slab_scale = Inf,
  slab_df = 4
) {
  prior <- new_prior("horseshoe", expected_nonzero, global_scale)
  prior$slab_scale <- check_number(slab_scale, 1e-6, infinite = TRUE)
  prior$slab_df <- check_number(slab_df, 0.1, 1e6)
  prior
}

#' @rdname prior_horseshoe
#' @export
prior_horseshoe_plus <- function(expected_nonzero = NULL, global_scale = NULL) {
  new_prior("horseshoe_plus", expected_nonzero, global_scale)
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

new_prior <- function(family, expected_nonzero, global_scale) {
  if (!is.null(expected_nonzero) && !is.null(global_scale)) {
    fail("Give {.arg expected_nonzero} or {.arg global_scale}, not both.")
  }
  structure(
    list(
      family = family,
      df = NA_real_,
      slab_scale = Inf,
      slab_df = NA_real_,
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
