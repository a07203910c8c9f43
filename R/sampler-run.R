# Returns the list that ffi_sample() makes. `job` has the chains' `init`, the
# numbers of the `kept` outputs and the draws' `dimnames`. `review` is given
# that list with its `iter` and `thin`, and says whether to double the chains'
# length.
run_chains <- function(spec, settings, job, review = function(...) FALSE) {
  lengths <- settings[c("iter", "thin")]
  report <- NULL
  if (shows_progress(settings$refresh)) {
    bar <- cli::cli_progress_bar(
      total = 1,
      auto_terminate = FALSE,
      format = paste(
        "{cli::pb_status} {cli::pb_bar} {cli::pb_percent} |",
        "{cli::pb_eta_str}"
      )
    )
    redraws <- cli::is_dynamic_tty()
    report <- function(done) {
      longer <- lengths$thin / settings$thin
      cli::cli_progress_update(
        set = done / settings$chains / lengths$iter,
        status = if (longer > 1) {
          sprintf("Not yet converged: continuing to %d times as long", longer)
        } else {
          "Sampling"
        },
        id = bar,
        force = redraws
      )
    }
  }
  continues <- function(run) {
    longer <- review(run, lengths)
    lengths <<- list(
      iter = 2 * lengths$iter - settings$warmup,
      thin = 2L * lengths$thin
    )
    longer
  }
  job$kept <- as.integer(job$kept) - 1L
  job$chain_ids <- seq_len(settings$chains)
  settings[names(job)] <- job
  if (has_future_plan()) {
    return(run_on_workers(spec, settings, report, continues))
  }
  .Call(ffi_sample, spec, settings, report, continues)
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
