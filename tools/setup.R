# Shared by the scripts in this folder, which run from the project's root.

declared_packages <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(c(read.dcf("DESCRIPTION", fields))), ","))
  data.frame(
    name = trimws(sub("\\(.*", "", entries)),
    version = ifelse(grepl(">=", entries), gsub(".*>=|[) \n]", "", entries), "0.0")
  )
}

is_missing <- function(packages) {
  mapply(packages$name, packages$version, FUN = function(name, version) {
    !nzchar(system.file(package = name)) || utils::packageVersion(name) < version
  })
}

use_writable_library <- function() {
  if (file.access(.libPaths()[[1]], 2) != 0) {
    dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE, showWarnings = FALSE)
    .libPaths(Sys.getenv("R_LIBS_USER"))
  }
}

install_missing <- function(packages) {
  use_writable_library()
  if (any(is_missing(packages))) {
    if ("@CRAN@" %in% getOption("repos")) {
      utils::chooseCRANmirror(ind = 1)
    }
    utils::install.packages(packages$name[is_missing(packages)], Ncpus = 2)
  }
  if (any(is_missing(packages))) {
    stop("could not install ", toString(packages$name[is_missing(packages)]), call. = FALSE)
  }
}

install_prognos <- function(library = .libPaths()[[1]]) {
  status <- system2(
    file.path(R.home("bin"), "R"),
    c("CMD", "INSTALL", "-l", shQuote(library), "."),
    env = if (!nzchar(Sys.getenv("MAKEFLAGS"))) "MAKEFLAGS=-j2"
  )
  if (status != 0) stop("could not install prognos", call. = FALSE)
}
