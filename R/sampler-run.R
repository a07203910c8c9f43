# Returns the list that ffi_sample() makes.
run_chains <- function(spec, settings, init, kept) {
  report <- NULL
  if (shows_progress(settings$refresh)) {
    bar <- cli::cli_progress_bar(
      total = as.double(settings$chains) * settings$iter,
      format = "Sampling {cli::pb_bar} {cli::pb_percent} | {cli::pb_eta_str}"
    )
    report <- function(done) {
      cli::cli_progress_update(set = done, id = bar, force = redraws)
    }
    redraws <- cli::is_dynamic_tty()
  }
  settings <- c_settings(settings, init, kept)
  if (has_future_plan()) {
    return(run_on_workers(spec, settings, report))
  }
  .Call(ffi_sample, spec, settings, report)
}

# The draws of a run too short to show progress or to send to workers.
run_briefly <- function(spec, settings, kept) {
  init <- rep(NA_real_, settings$chains * spec$dim)
  .Call(ffi_sample, spec, c_settings(settings, init, kept), NULL)$draws
}

# `kept` numbers the outputs to store.
c_settings <- function(settings, init, kept) {
  settings$init <- init
  settings$kept <- as.integer(kept) - 1L
  settings$chain_ids <- seq_len(settings$chains)
  settings$algorithm <- match(settings$algorithm, algorithms) - 1L
  settings
}

shows_progress <- function(refresh) {
  if (isTRUE(getOption("knitr.in.progress"))) {
    FALSE
  } else if (is.null(refresh)) {
    (interactive() || cli::is_dynamic_tty()) && !parallelly::isForkedChild()
  } else {
    refresh > 0
  }
}
