sizes_of <- function(dims) {
  vapply(dims, prod, 0)
}

dropped_parameters <- function(fit, pars) {
  if (is.null(pars)) {
    return(NULL)
  }
  if (!can_drop(fit)) {
    fail("This model needs all of its draws. Leave out {.arg pars}.")
  }
  dims <- fit$dims
  if (!is.character(pars) || anyNA(pars)) {
    refuse(pars, "pars", "the names of parameters")
  }
  check_names(rlang::set_names(unique(pars)), names(dims), "parameter")
  dropped <- setdiff(names(dims)[lengths(dims) > 0], pars)
  if (length(dropped) > 0) dropped
}

# A default run of a huge model keeps fewer draws, an even number of them.
within_usual_size <- function(fit, settings) {
  each <- 8 * settings$chains * sum(sizes_of(stored_dims(fit)))
  draws <- max(min(default_draws, 2 * (usual_bytes %/% (2 * each))), 250)
  if (!settings$own_length) {
    settings$iter <- settings$warmup + as.integer(draws)
  }
  settings
}

usual_bytes <- 5e9

check_draws_size <- function(fit, settings) {
  dims <- utils::head(stored_dims(fit), -1)
  draws <- ceiling((settings$iter - settings$warmup) / settings$thin) *
    settings$chains
  # Workers' draws are copied once as they are put together, and each thread
  # sorts one variable's.
  each <- 8 * draws * (1 + has_future_plan())
  sizes <- sizes_of(dims)
  stat_rows <- settings$chains * (settings$iter / settings$thin)
  sorting <- 100 * draws * min(settings$cores, 8)
  fixed <- 8 * (length(stat_names) + 1) * stat_rows + sorting
  bytes <- each * (sum(sizes) + 1) + fixed
  # A large enough `thin`, or a short enough `pars`.
  remedy <- function() {
    thin <- format(
      ceiling(settings$thin * bytes / memory_limit()),
      scientific = FALSE
    )
    vectors <- lengths(dims) > 0
    room <- (memory_limit() - fixed) / each - sum(!vectors) - 1
    pars <- names(sizes)[vectors][cumsum(sizes[vectors]) <= room]
    if (can_drop(fit) && length(pars) > 0) {
      thin <- paste0(thin, "} or {.code pars = ", deparse(pars))
    }
    paste0("Keep fewer draws, with {.code thin = ", thin, "}.")
  }
  check_memory(bytes, remedy())
}

check_complete <- function(fit) {
  if (length(fit$dropped) > 0) not_kept(fit$dropped)
}

not_kept <- function(names) {
  fail(c(
    "This needs the draws of {some_of(names)}, which the fit did not keep.",
    i = "Fit again, with them in {.arg pars}."
  ))
}
