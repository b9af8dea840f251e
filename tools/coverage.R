# The share of lines of R and of C that the tests run, and the files with most that they do not.
# It needs covr and GCC. From the project's root:
#   Rscript tools/coverage.R

copy <- tempfile()
dir.create(copy)
parts <- c("DESCRIPTION", "NAMESPACE", "R", "inst", "src", "tests")
stopifnot(file.copy(parts, copy, recursive = TRUE))
unlink(list.files(copy, "[.]s?o$", recursive = TRUE, full.names = TRUE))
# Threads would fight over the counters.
Sys.setenv(NOT_CRAN = "false", MAKEFLAGS = "-j2", OMP_THREAD_LIMIT = 1)
# A kernel is compiled for each instruction set, and covr would count only one of them.
assignInNamespace("run_gcov", function(...) NULL, "covr")
options(covr.flags = c(CFLAGS = "-O2 --coverage", LDFLAGS = "--coverage"))
r_lines <- covr::tally_coverage(covr::package_coverage(copy, clean = FALSE))

notes <- list.files(copy, "[.]gcno$", recursive = TRUE, full.names = TRUE)
reports <- system2("gcov", c("--json-format", "--stdout", shQuote(notes)), stdout = TRUE)
c_lines <- do.call(
  rbind,
  lapply(reports, function(report) {
    files <- jsonlite::fromJSON(report)$files
    own <- which(!startsWith(files$file, "/") & lengths(files$lines) > 0)
    do.call(
      rbind,
      Map(files$file[own], files$lines[own], f = function(file, lines) {
        data.frame(filename = sub("^[.]/", "", file), line = lines$line_number, value = lines$count)
      })
    )
  })
)

for (language in c("R", "C")) {
  lines <- aggregate(value ~ filename + line, if (language == "R") r_lines else c_lines, sum)
  cat(sprintf("\n%s: %.1f%% of %d lines\n", language, 100 * mean(lines$value > 0), nrow(lines)))
  print(head(sort(table(lines$filename[lines$value == 0]), decreasing = TRUE), 8))
}
