# A prior on lm()'s contrasts would treat the reference level unlike the others.
# So each level gets a column, and lm()'s coefficients are derived.

# The sampled columns `x` and their `column_terms` and `contrasts`. If those are
# not lm()'s, `to_contrasts` takes the first few sampled coefficients to lm()'s.
code_columns <- function(terms, frame, unpenalized) {
  usual <- stats::model.matrix(terms, frame)
  recoded <- levelled_factors(terms, frame, usual, unpenalized)
  whole <- if (length(recoded) == 0) {
    usual
  } else {
    stats::model.matrix(
      terms,
      frame,
      contrasts.arg = utils::modifyList(attr(usual, "contrasts"), recoded)
    )
  }
  assign <- attr(whole, "assign")
  coded <- list(
    x = whole[, assign > 0, drop = FALSE],
    contrasts = attr(whole, "contrasts"),
    column_terms = attr(terms, "term.labels")[assign]
  )
  if (ncol(whole) == ncol(usual)) {
    return(coded)
  }
  slopes <- usual[, attr(usual, "assign") > 0, drop = FALSE]
  c(
    coded,
    list(
      to_contrasts = contrast_map(terms, usual, whole),
      coefficient_names = colnames(slopes),
      coefficient_terms = attr(terms, "term.labels")[attr(usual, "assign")],
      coefficient_units = .Call(ffi_column_moments, slopes)[2, ]
    )
  )
}

# An identity matrix for each factor that needs one. Two levels on their own are
# already treated alike, and an unpenalised factor is not shrunk.
levelled_factors <- function(terms, frame, usual, unpenalized) {
  uses <- attr(terms, "factors")
  labels <- attr(terms, "term.labels")
  slopes <- attr(usual, "assign") > 0
  owner <- labels[attr(usual, "assign")]
  bare <- function(x) gsub("`", "", x, fixed = TRUE)
  is_flat <- if (is.character(unpenalized)) {
    bare(colnames(usual)[slopes]) %in%
      bare(unpenalized) |
      bare(owner) %in% bare(unpenalized)
  } else if (is.numeric(unpenalized)) {
    seq_along(owner) %in% plain_numbers(unpenalized)
  }
  matrices <- lapply(
    rlang::set_names(as.character(names(attr(usual, "contrasts")))),
    function(name) {
      own <- uses[match(name, names(frame)), ] > 0
      values <- frame[[name]]
      levels <- if (is.logical(values)) {
        c("FALSE", "TRUE")
      } else {
        levels(factor(values))
      }
      if (
        !any(labels[own] %in% owner[is_flat]) &&
          (length(levels) > 2 || any(attr(terms, "order")[own] > 1))
      ) {
        `dimnames<-`(diag(length(levels)), list(levels, levels))
      }
    }
  )
  Filter(Negate(is.null), matrices)
}

# A sampled column is a combination of lm()'s columns for its own term and for
# the terms within it. A coefficient that the data cannot separate gets nothing.
contrast_map <- function(terms, usual, whole) {
  uses <- cbind(FALSE, attr(terms, "factors") > 0)
  map <- matrix(0, ncol(usual), ncol(whole))
  is_factor <- rownames(uses) %in% names(attr(usual, "contrasts"))
  for (term in unique(attr(whole, "assign"))) {
    outside <- uses[!uses[, term + 1], , drop = FALSE]
    # With no intercept, another factor's levels stand in for it.
    stands_in <- attr(terms, "intercept") == 0 &
      colSums(uses) == 1 &
      colSums(uses[is_factor, , drop = FALSE]) == 1
    within <- (colSums(outside) == 0 | stands_in)[attr(usual, "assign") + 1]
    own <- attr(whole, "assign") == term
    map[within, own] <- qr.coef(
      qr(usual[, within, drop = FALSE]),
      whole[, own, drop = FALSE]
    )
  }
  replace(map, is.na(map) | abs(map) < 1e-12, 0)
}

coefficient_names <- function(design) {
  design$coefficient_names %||% design$columns$name
}

coefficient_units <- function(design) {
  design$coefficient_units %||% design$columns$unit
}

# `sampled` has a column for any intercept and for each sampled coefficient.
as_contrasts <- function(design, sampled) {
  mapped <- seq_len(ncol(design$to_contrasts))
  cbind(
    product(sampled[, mapped, drop = FALSE], design$to_contrasts),
    sampled[, -mapped, drop = FALSE]
  )
}

# `at` counts any intercept.
contrast_draws <- function(fit, at) {
  names <- sampled_names(fit$data)[c(fit$data$intercept, TRUE)]
  sampled <- do.call(cbind, lapply(names, draws_of, fit = fit))
  as_contrasts(fit$data, sampled)[, at, drop = FALSE]
}

coefficient_means <- function(fit) {
  design <- fit$data
  means <- sampled_means(fit)
  if (is.null(design$to_contrasts)) {
    return(means)
  }
  all <- c(as_contrasts(
    design,
    t(c(means$alpha[design$intercept], means$beta))
  ))
  list(
    alpha = all[1] * design$intercept,
    beta = if (design$intercept) all[-1] else all
  )
}
