# A column a chain, on the unconstrained scale; NA where the model chooses.
initial_points <- function(fit, spec, coordinates, init, chains) {
  points <- if (identical(init, "random")) {
    NA_real_
  } else if (identical(init, "0") || (is_number(init) && init == 0)) {
    0
  } else {
    unlist(lapply(initial_values(init, chains), function(values) {
      to_unconstrained(fit, spec, values, "init")
    }))
  }
  matrix(points, coordinates, chains)
}

initial_values <- function(init, chains) {
  if (is.function(init)) {
    takes_id <- "chain_id" %in% names(formals(init))
    init <- lapply(seq_len(chains), function(chain) {
      if (takes_id) init(chain_id = chain) else init()
    })
  }
  if (!is.list(init)) {
    refuse(init, "init", "\"random\", 0, a list of lists or a function")
  }
  if (length(init) != chains || !all(vapply(init, is.list, NA))) {
    fail(c(
      "{.arg init} must give a named list for each of the {chains} chain{?s}.",
      i = "To start them all alike, pass {.code function() list(...)}."
    ))
  }
  init
}

# NA for the coordinates of parameters that `values` leaves out.
to_unconstrained <- function(fit, spec, values, arg) {
  dims <- fit$dims
  ignored <- c(names(derived_dims(fit)), "lp__")
  check_names(values, c(names(dims), ignored), paste("parameter in", arg))
  complete <- Map(
    function(name, dim) {
      value <- plain_numbers(values[[name]])
      if (!is.null(value)) {
        check_parameter_value(value, dim, name, arg)
      }
      as.double(value %||% rep(NA, prod(dim)))
    },
    names(dims),
    dims
  )
  point <- .Call(ffi_unconstrain, spec, unlist(complete, use.names = FALSE))
  if (is.character(point)) {
    fail("{.arg {arg}} has {point}.")
  }
  if (any(is.infinite(point))) {
    fail(c(
      "{.arg {arg}} has a value outside its parameter's range.",
      i = "Scales must be above 0, and probabilities between 0 and 1."
    ))
  }
  point
}

check_parameter_value <- function(value, dim, name, arg) {
  shaped <- length(dim) < 2 || identical(dim(value), as.integer(dim))
  sized <- is.numeric(value) && length(value) == prod(dim)
  if (!shaped || !sized || anyNA(value)) {
    size <- if (length(dim)) paste(dim, collapse = " x ") else "1"
    refuse(value, paste0(arg, "$", name), paste(size, "numbers"))
  }
}
