# Builds and runs the Stan programs beside this file with CmdStan, which
# `make bench` installs and names in HMCFIT_STAN_ENV.

stan_env <- Sys.getenv("HMCFIT_STAN_ENV")

stan_build <- function(name) {
  program <- file.path(stan_env, "programs", name)
  dir.create(dirname(program), showWarnings = FALSE)
  file.copy(
    file.path("inst/benchmarks", paste0(name, ".stan")),
    dirname(program),
    overwrite = TRUE,
    copy.date = TRUE
  )
  command <- c(
    c("run", "-p", stan_env),
    c("env", paste0("LD_LIBRARY_PATH=", stan_env, "/lib")),
    c("make", "-C", file.path(stan_env, "bin/cmdstan"), program),
    c("STAN_CPP_OPTIMS=true", "STAN_NO_RANGE_CHECKS=true")
  )
  log <- system2("micromamba", shQuote(command), stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(log, "status"))) {
    stop(paste(log, collapse = "\n"))
  }
  program
}

# One chain: its draws and its seconds. Stan's own clock runs on while it waits
# for a core, and CPU time includes reading the data, so it gets whichever is
# less.
stan_run <- function(
  program,
  data,
  sample = character(),
  seed = 1,
  more = NULL
) {
  files <- tempfile(fileext = c(".json", ".csv"))
  on.exit(unlink(files))
  jsonlite::write_json(data, files[1], auto_unbox = TRUE, digits = NA)
  arguments <- c(
    "sample",
    sample,
    "data",
    paste0("file=", files[1]),
    more,
    "random",
    paste0("seed=", seed),
    "output",
    paste0("file=", files[2])
  )
  libraries <- paste0("LD_LIBRARY_PATH=", shQuote(file.path(stan_env, "lib")))
  time <- system.time(system2(
    program,
    shQuote(arguments),
    FALSE,
    FALSE,
    env = libraries
  ))
  lines <- readLines(files[2])
  total <- grep("(Total)", lines, fixed = TRUE, value = TRUE)
  list(
    draws = data.table::fread(
      text = lines[!startsWith(lines, "#")],
      data.table = FALSE
    ),
    seconds = min(
      as.numeric(gsub("[^0-9.]", "", total)),
      sum(time[c("user.child", "sys.child")])
    )
  )
}

cpu_seconds <- function(time) {
  sum(time[c("user.self", "sys.self")])
}

# Of one chain, with a row a draw.
smallest_ess <- function(draws) {
  min(apply(draws, 2, posterior::ess_bulk), na.rm = TRUE)
}
