# Installs the R packages needed to `run`, `test` or `bench`: built ones from
# Debian where root can, and the rest from CRAN into out/library.

own_library <- "out/library"
dir.create(own_library, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(own_library, .libPaths()))

field <- switch(
  commandArgs(TRUE),
  run = "Imports",
  test = c("Suggests", "Config/Needs/check"),
  bench = "Config/Needs/benchmarks"
)
entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", field), ",")))
packages <- sub("[ (].*", "", entries)
versions <- ifelse(grepl(">=", entries), gsub(".*>= *|\\)", "", entries), "0.0")

still_missing <- function() {
  present <- mapply(
    function(package, version) {
      nzchar(system.file(package = package)) &&
        packageVersion(package) >= version
    },
    packages,
    versions
  )
  packages[!present]
}

is_root <- Sys.info()[["effective_user"]] == "root"
debian_r <- startsWith(R.home(), "/usr/lib/R") && nzchar(Sys.which("apt-get"))
if (length(still_missing()) > 0 && is_root && debian_r) {
  system2("apt-get", c("update", "-qq"))
  offered <- system2("apt-cache", c("pkgnames", "r-"), stdout = TRUE)
  names <- outer(c("r-cran-", "r-bioc-"), tolower(still_missing()), paste0)
  built <- intersect(names, offered)
  system2(
    "apt-get",
    c("install -y -qq --no-install-recommends", built),
    env = "DEBIAN_FRONTEND=noninteractive"
  )
}
if (length(still_missing()) > 0) {
  if (identical(getOption("repos")[["CRAN"]], "@CRAN@")) {
    chooseCRANmirror(ind = 1)
  }
  install.packages(
    still_missing(),
    own_library,
    Ncpus = parallel::detectCores()
  )
}
if (length(still_missing()) > 0) {
  stop("Could not install ", toString(still_missing()), ".", call. = FALSE)
}
