# Some of our exports share a name with rstan's, tidyr's or magrittr's.
# Whichever package is attached last, each must still serve its own objects.

# The function that would have been found had hmcfit not been attached.
masked <- function(name, object = NULL) {
  own <- get(name, asNamespace("hmcfit"))
  if (isS4(object) && isNamespaceLoaded("rstan")) {
    if (methods::is(object, "stanfit")) return(getExportedValue("rstan", name))
  }
  for (place in search()[-1]) {
    found <- get0(name, as.environment(place), "function", inherits = FALSE)
    if (!is.null(found) && !identical(found, own)) {
      return(found)
    }
  }
  fail("{.fn {name}} needs a fit from hmcfit, not {describe(object)}.")
}

pass_on <- function(name) {
  function(object, ...) masked(name, object)(object, ...)
}

#' @export
extract.default <- pass_on("extract")

#' @export
log_prob.default <- pass_on("log_prob")

#' @export
grad_log_prob.default <- pass_on("grad_log_prob")

#' @export
get_num_upars.default <- pass_on("get_num_upars")

#' @export
constrain_pars.default <- pass_on("constrain_pars")

#' @export
unconstrain_pars.default <- pass_on("unconstrain_pars")
