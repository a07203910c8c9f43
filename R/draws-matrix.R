# Matrices with a row a draw.

# At most `most` draws, evenly spread over the chains.
spread_draws <- function(fit, most) {
  total <- draw_count(fit)
  as.integer(round(seq(1, total, length.out = min(most, total))))
}

# From an array of iterations by chains by variables; by default every row.
take_draws <- function(draws, columns, rows = NULL) {
  .Call(
    ffi_take_draws,
    draws,
    list(
      columns = as.integer(columns) - 1L,
      rows = if (!is.null(rows)) rows - 1L
    )
  )
}

# Splits 1:count so that a matrix of `each` numbers for every one stays small.
in_batches <- function(count, each) {
  size <- max(1, 2^20 %/% each)
  lapply(seq_len(ceiling(count / size)), function(batch) {
    seq((batch - 1) * size + 1, min(batch * size, count))
  })
}

# Means, sds and quantiles of a matrix with a row a draw; the result has a row
# for each of its columns.
describe_draws <- function(draws, probs = usual_probs) {
  dim(draws) <- c(nrow(draws), 1, ncol(draws))
  summarise_array(draws, probs = probs, diagnose = FALSE)$overall
}

column_quantiles <- function(draws, probs) {
  describe_draws(draws, probs)[, percent(probs), drop = FALSE]
}

column_maxima <- function(draws) {
  vapply(seq_len(ncol(draws)), function(j) max(draws[, j]), 0)
}

log_mean_exp <- function(logs) {
  peak <- column_maxima(logs)
  peak + log(colMeans(exp(logs - rep(peak, each = nrow(logs)))))
}

# Noise that is repeatable, and evenly spread in any stretch of draws. Two
# irrational steps give independent noises.
even_normals <- function(count, step = (sqrt(5) - 1) / 2) {
  stats::qnorm((seq_len(count) * step) %% 1)
}

# A matrix made a batch of columns at a time, so that temporaries stay in the
# cache.
fill_columns <- function(rows, columns, make) {
  result <- unfilled_array(rows, columns)
  for (batch in in_batches(columns, rows)) {
    result[, batch] <- make(batch)
  }
  result
}

# a %*% t(b), several times as fast as the reference BLAS.
product <- function(a, b) {
  .Call(ffi_product, a, b)
}

# Ionides's truncated importance weights, with a row a draw.
importance_weights <- function(log_lik) {
  each <- function(values) rep(values, each = nrow(log_lik))
  weights <- exp(-log_lik - each(column_maxima(-log_lik)))
  weights[] <- pmin(weights, each(colMeans(weights)) * sqrt(nrow(weights)))
  weights / each(colSums(weights))
}
