#' The Aizu Online Judge data
#'
#' Which of 608 problems each of 1,000 users solved. Sho Iizuka collected the
#' data and published it under the MIT licence, and AOJ-ICPC's volunteers voted
#' the difficulties. It is not part of the package.
#'
#' @param dir String: a folder that holds `data.csv` and `names.json`, itself or
#'   in `aoj/`. By default the folder named by the environment variable
#'   `HMCFIT_DATA`. Without either, the files (1.2 MB) are downloaded once into
#'   [tools::R_user_dir()] and checked against their SHA-256; the option
#'   `hmcfit.aoj_url` names a mirror.
#' @return A judge, as from [skill_data()]. `clear_aoj_cache()` deletes the
#'   downloaded files, and returns nothing.
#' @source <https://github.com/arosh/performance-estimation>
#' @export
#' @examplesIf nzchar(Sys.getenv("HMCFIT_DATA"))
#' aoj_data()
aoj_data <- function(dir = NULL) {
  if (is.null(dir) && nzchar(Sys.getenv("HMCFIT_DATA"))) {
    dir <- Sys.getenv("HMCFIT_DATA")
  }
  dir <- if (is.null(dir)) download_aoj() else find_aoj(check_string(dir))
  for (name in names(aoj_checksums)) {
    if (!is_intact(file.path(dir, name), name)) {
      fail(c(
        "{.file {file.path(dir, name)}} is not the published file: its checksum
         differs.",
        i = "Copy it again. For other data, use {.fn skill_data}."
      ))
    }
  }
  judge <- read_solves(file.path(dir, "data.csv"))
  judge$users <- jsonlite::read_json(file.path(dir, "names.json"), TRUE)
  judge
}

#' @rdname aoj_data
#' @export
clear_aoj_cache <- function() {
  if (unlink(aoj_cache(), recursive = TRUE) != 0) {
    fail("Could not delete {.file {aoj_cache()}}. Check its permissions.")
  }
  invisible()
}

aoj_cache <- function() file.path(tools::R_user_dir("hmcfit", "cache"), "aoj")

aoj_url <- paste0(
  "https://raw.githubusercontent.com/arosh/performance-estimation/",
  "2920c4e0f4ce90f9009cddf6020caf1b008ae8f9"
)

aoj_checksums <- c(
  "264add34739ecce6794fbf8be272539c5ac892d213fafd9524d8e3532c25723a",
  "2f2f494568673e46babb545edc49e3fdb001d4e84f71478863c3bc9ffb49460d"
)
names(aoj_checksums) <- c("data.csv", "names.json")

is_intact <- function(path, name) {
  utils::file_test("-f", path) &&
    cli::hash_file_sha256(path) == aoj_checksums[[name]]
}

find_aoj <- function(dir) {
  for (place in c(dir, file.path(dir, "aoj"))) {
    if (all(file.exists(file.path(place, names(aoj_checksums))))) {
      return(place)
    }
  }
  fail(c(
    "{.file {dir}} does not hold {.file data.csv} and {.file names.json}.",
    i = "Name their folder in {.arg dir} or {.envvar HMCFIT_DATA}, or give
         neither to download them."
  ))
}

download_aoj <- function() {
  dir <- aoj_cache()
  dir.create(dir, recursive = TRUE, showWarnings = FALSE)
  for (name in names(aoj_checksums)) {
    if (!is_intact(file.path(dir, name), name)) download_checked(name, dir)
  }
  dir
}

# The file gets its name only once it is known to be whole.
download_checked <- function(name, dir) {
  url <- paste0(getOption("hmcfit.aoj_url", aoj_url), "/", name)
  partial <- tempfile(tmpdir = dir)
  on.exit(unlink(partial))
  remedy <- c(
    i = "Try again, or fetch the two files yourself and call
                   {.code aoj_data(dir)}."
  )
  failed <- function(condition) {
    fail(c("Could not download {url}: {conditionMessage(condition)}", remedy))
  }
  tryCatch(
    utils::download.file(url, partial, mode = "wb", quiet = TRUE),
    error = failed,
    warning = failed
  )
  if (!is_intact(partial, name)) {
    fail(c("The download of {url} is corrupt: its checksum differs.", remedy))
  }
  if (!suppressWarnings(file.rename(partial, file.path(dir, name)))) {
    fail(c(
      "Downloaded {.file {name}}, but could not rename it into {.file {dir}}.",
      i = "Run {.fn clear_aoj_cache}, or check that folder's permissions."
    ))
  }
}
