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

#' @export
get_sampler_params.default <- pass_on("get_sampler_params")

#' @export
get_elapsed_time.default <- pass_on("get_elapsed_time")

# tidyr's generic calls its first argument `data`.
#' @rawNamespace S3method(tidyr::extract, hmcfit, tidyr_extract)
tidyr_extract <- function(data, ...) extract.hmcfit(data, ...)

rstan_generics <- c(
  "extract",
  "log_prob",
  "grad_log_prob",
  "get_num_upars",
  "constrain_pars",
  "unconstrain_pars",
  "get_sampler_params",
  "get_elapsed_time"
)

# Our namespace is sealed by the time rstan loads, so the S4 tables go
# elsewhere.
teach_rstan <- function(...) {
  home <- new.env(parent = asNamespace("rstan"))
  methods::setPackageName("hmcfit", home)
  for (class in c("skill_fit", "sparse_fit", "mixture_fit")) {
    methods::setOldClass(c(class, "hmcfit"), where = home)
  }
  define_stanfit_without_nuts(home)
  lapply(rstan_generics, function(name) {
    ours <- get(paste0(name, ".hmcfit"))
    method <- function(object, ...) ours(object, ...)
    methods::setMethod(
      getExportedValue("rstan", name),
      "hmcfit",
      method,
      where = home
    )
  })
}

.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("rstan", "onLoad"), teach_rstan)
  if (isNamespaceLoaded("rstan")) {
    teach_rstan()
  }
  # This is how marginaleffects is told of a class that has its methods.
  options(
    marginaleffects_model_classes = union(
      getOption("marginaleffects_model_classes"),
      "sparse_fit"
    )
  )
}
