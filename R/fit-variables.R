# Turns `pars` into variables. A parameter is a name with dimensions, such as
# theta; a variable is one of its elements, such as theta[1,2].

lp_dims <- list(lp__ = integer())

# What a plain extract() or summary() computes without being asked.
derived_byte_limit <- 2^30

stored_dims <- function(fit) {
  dims <- fit$dims
  c(dims[!names(dims) %in% fit$dropped], lp_dims)
}

all_dims <- function(fit) {
  derived <- if (length(fit$dropped) == 0) derived_dims(fit)
  c(utils::head(stored_dims(fit), -1), derived, lp_dims)
}

element_names <- function(name, dim, index = seq_len(prod(dim))) {
  if (length(dim) == 0) {
    return(name)
  }
  subscripts <- arrayInd(index, dim)
  columns <- lapply(seq_along(dim), function(d) subscripts[, d])
  paste0(name, "[", do.call(paste, c(columns, sep = ",")), "]")
}

variable_names <- function(dims) {
  unlist(Map(element_names, names(dims), dims), use.names = FALSE)
}

draws_dimnames <- function(chains, variables) {
  list(
    iterations = NULL,
    chains = paste0("chain:", seq_len(chains)),
    parameters = variables
  )
}

# A list of selections, each with `label`, `name`, `dim`, `index` (column-major)
# and, if its draws are stored, their `columns`.
select_pars <- function(fit, pars = NULL, include = TRUE, row_major = FALSE) {
  dims <- all_dims(fit)
  if (!is.null(pars) && (!is.character(pars) || !length(pars) || anyNA(pars))) {
    refuse(pars, "pars", "the names of parameters")
  }
  pars <- numbered_pars(fit, pars, names(dims))
  if (is.null(pars) || !check_flag(include)) {
    check_names(
      rlang::set_names(pars %||% character()),
      names(dims),
      "parameter"
    )
    pars <- affordable(fit, setdiff(names(dims), pars))
  }
  if (length(fit$dropped) > 0) {
    lost <- intersect(
      sub("\\[.*", "", pars),
      c(fit$dropped, names(derived_dims(fit)))
    )
    if (length(lost) > 0) not_kept(fit$dropped)
  }
  stored <- stored_dims(fit)
  sizes <- sizes_of(stored)
  before <- cumsum(sizes) - sizes
  lapply(unique(pars), function(label) {
    selection <- select_one(label, dims, row_major)
    if (selection$name %in% names(stored)) {
      selection$columns <- before[[selection$name]] + selection$index
    }
    selection
  })
}

# `beta[wt]`, or just `wt`, becomes `beta[5]`. A parameter's own name, or a
# number in brackets, always means what it does in rstan.
numbered_pars <- function(fit, pars, parameters) {
  open <- !sub("\\[[0-9, ]+\\]$", "", pars) %in% parameters
  labels <- if (any(open)) variable_labels(fit)
  for (name in intersect(names(labels), parameters)) {
    at <- match(pars, paste0(name, "[", labels[[name]], "]"))
    at[is.na(at)] <- match(pars[is.na(at)], labels[[name]])
    found <- open & !is.na(at)
    pars[found] <- element_names(name, all_dims(fit)[[name]], at[found])[any(
      found
    )]
    open <- open & !found
  }
  pars
}

# The names of variables as a person reads them.
labelled_names <- function(fit, names) {
  labels <- variable_labels(fit)
  for (name in intersect(names(labels), names(all_dims(fit)))) {
    at <- if (any(startsWith(names, name))) {
      match(names, element_names(name, all_dims(fit)[[name]]))
    }
    names[!is.na(at)] <- sprintf("%s[%s]", name, labels[[name]][at[!is.na(at)]])
  }
  names
}

affordable <- function(fit, pars) {
  bytes <- 8 * draw_count(fit) * sizes_of(derived_dims(fit))
  for (name in intersect(pars, names(bytes)[bytes > derived_byte_limit])) {
    cli::cli_inform(c(
      "Left out {.field {name}}, which would take {show_bytes(bytes[[name]])}.",
      i = "Name it, or some of its elements, in {.arg pars} to get it."
    ))
    pars <- setdiff(pars, name)
  }
  pars
}

select_one <- function(label, dims, row_major) {
  name <- sub("\\[[0-9, ]+\\]$", "", label)
  check_names(rlang::set_names(name), names(dims), "parameter")
  dim <- dims[[name]]
  index <- seq_len(prod(dim))
  if (name != label) {
    index <- element_index(label, name, dim)
  } else if (row_major && length(dim) > 1) {
    index <- as.vector(aperm(array(index, dim)))
  }
  list(label = label, name = name, dim = dim, index = index)
}

element_index <- function(label, name, dim) {
  inside <- substr(label, nchar(name) + 2, nchar(label) - 1)
  at <- as.numeric(strsplit(inside, ",", fixed = TRUE)[[1]])
  if (length(at) != length(dim) || !isTRUE(all(at >= 1 & at <= dim))) {
    last <- element_names(name, dim, prod(dim))
    fail("There is no {.code {label}}: its last element is {.code {last}}.")
  }
  1 + sum((at - 1) * cumprod(c(1, dim))[seq_along(dim)])
}

selected_names <- function(selections) {
  unlist(lapply(selections, function(s) element_names(s$name, s$dim, s$index)))
}

# A matrix with a row a draw, chain after chain. `draws` picks some of the rows
# of a stored parameter.
selection_draws <- function(fit, selection, draws = NULL) {
  if (is.null(selection$columns)) {
    check_elements_fit(fit, length(selection$index))
    return(derive(fit, selection$name, selection$index))
  }
  take_draws(fit$draws, selection$columns, draws)
}

check_elements_fit <- function(fit, count) {
  check_memory(8 * draw_count(fit) * count, "Ask for fewer elements.")
}

narrow <- function(selection, keep) {
  selection$index <- selection$index[keep]
  selection$columns <- selection$columns[keep]
  selection
}

draws_of <- function(fit, name, index = TRUE, draws = NULL) {
  selection_draws(fit, narrow(select_pars(fit, name)[[1]], index), draws)
}

# The selections in pieces small enough to work on.
batches_of <- function(fit, selections) {
  unlist(
    recursive = FALSE,
    lapply(selections, function(selection) {
      lapply(
        in_batches(length(selection$index), draw_count(fit)),
        narrow,
        selection = selection
      )
    })
  )
}

# A named vector for each variable, or with `by_chain` for each of its chains.
draws_list <- function(fit, selections, by_chain = FALSE) {
  names <- selected_names(selections)
  size <- if (by_chain) nrow(fit$draws) else draw_count(fit)
  reserve_heap(draw_count(fit), length(names))
  columns <- lapply(batches_of(fit, selections), function(batch) {
    .Call(ffi_split_draws, selection_draws(fit, batch), list(size = size))
  })
  stats::setNames(
    unlist(columns, recursive = FALSE),
    rep(names, each = draw_count(fit) / size)
  )
}
