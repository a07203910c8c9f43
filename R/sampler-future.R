# Only the user sets a plan, and cannot have done so without loading future.
has_future_plan <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "uniprocess")
}

# A chain's stream depends only on the seed and its number, so where it runs
# makes no difference to its draws.
# A worker keeps nothing, so to continue a chain it first retraces it.
run_on_workers <- function(spec, settings, report, continues) {
  settings$doublings <- 0
  repeat {
    run <- run_each_chain(spec, settings, report)
    if (!continues(run)) {
      return(run)
    }
    settings$doublings <- settings$doublings + 1
  }
}

run_each_chain <- function(spec, settings, report) {
  died <- function(error) {
    fail(c(
      "A worker died or could not be reached, so there is no fit:
       {conditionMessage(error)}",
      i = "Set the {.fn future::plan} again. Workers need hmcfit, and memory
           for a chain."
    ))
  }
  runs <- tryCatch(FutureError = died, {
    jobs <- lapply(settings$chain_ids, function(chain) {
      own <- settings
      own$chain_ids <- chain
      own$cores <- 1L
      own$dimnames <- NULL
      own$init <- settings$init[, chain]
      if (!is.null(report)) {
        report(max(chain - future::nbrOfWorkers() - 1, 0) * settings$iter)
      }
      future::future(
        run_as_worker(spec, own),
        globals = list(run_as_worker = run_as_worker, spec = spec, own = own),
        seed = NULL
      )
    })
    lapply(jobs, future::value)
  })
  part <- function(name) lapply(runs, `[[`, name)
  list(
    draws = bind_chains(part("draws"), settings$dimnames),
    stats = bind_chains(part("stats"), dimnames(runs[[1]]$stats)),
    starts = do.call(cbind, part("starts")),
    chains = do.call(rbind, part("chains"))
  )
}

run_as_worker <- function(spec, settings) {
  .Call(ffi_choose_kernels, settings$vector_path)
  left <- settings$doublings
  .Call(ffi_sample, spec, settings, NULL, function(run) {
    left <<- left - 1
    left >= 0
  })
}

bind_chains <- function(arrays, dimnames) {
  shape <- dim(arrays[[1]])
  whole <- array(0, c(shape[1], length(arrays), shape[3]), dimnames)
  for (chain in seq_along(arrays)) {
    whole[, chain, ] <- arrays[[chain]]
  }
  whole
}
