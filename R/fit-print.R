#' @rdname hmcfit_object
#' @export
print.hmcfit <- function(x, pars = NULL, digits = 3, ...) {
  x <- check_fit(x)
  digits <- check_count(digits, max = 15)
  about <- overview(x)
  run <- sprintf(
    "%s of %s%s, after %s of warm-up, by %s.",
    counted(ncol(x$draws), "chain"),
    counted(nrow(x$draws), "draw"),
    if (x$sampler$thin > 1) {
      sprintf(" (1 in %s kept)", big(x$sampler$thin))
    } else {
      ""
    },
    big(x$sampler$warmup),
    sampler_name(x, about)
  )
  writeLines(c(strwrap(c(about$title, run), exdent = 2), ""))
  table <- suppressMessages(summary(x, pars %||% about$pars))$summary
  rownames(table) <- (if (is.null(pars)) names(about$pars)) %||%
    labelled_names(x, rownames(table))
  print(format_summary(table, digits), quote = FALSE, right = TRUE)
  writeLines(c("", verdict(x), strwrap(cautions(x), exdent = 2)))
  invisible(x)
}

sampler_name <- function(fit, about = overview(fit)) {
  switch(
    fit$sampler$algorithm,
    auto = about$sampler,
    nuts = "plain NUTS",
    "ADVI, which is approximate"
  )
}

format_summary <- function(table, digits) {
  values <- table[, c("mean", "sd", "2.5%", "50%", "97.5%"), drop = FALSE]
  cbind(
    formatC(values, digits = digits, format = "g"),
    n_eff = sprintf("%.0f", table[, "n_eff"]),
    Rhat = sprintf("%.3f", table[, "Rhat"])
  )
}
