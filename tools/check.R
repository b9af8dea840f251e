# Installs what the tests need, and runs them on a fresh install of prognos. From the project's
# root:
#   Rscript tools/check.R [pattern of test files]

source("tools/setup.R")
packages <- declared_packages(c("Imports", "Suggests"))
install_missing(packages[!packages$name %in% c("knitr", "rmarkdown"), ])

library <- tempfile("library")
dir.create(library)
install_prognos(library)
.libPaths(c(library, .libPaths()))
Sys.setenv(NOT_CRAN = "true")

pattern <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern[[1]],
  package = "prognos",
  load_package = "installed",
  reporter = "check",
  stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
cat(sprintf(
  "%d passed, %d failed%s\n",
  sum(!failed & !skipped),
  sum(failed),
  if (any(skipped)) sprintf(", %d skipped", sum(skipped)) else ""
))
quit(status = any(failed))
