# The tests, or those files that match PROGNOS_TESTS.

options(cli.progress_show_after = Inf)
testthat::test_dir(
  "tests/testthat",
  filter = Sys.getenv("PROGNOS_TESTS", "."),
  package = "prognos",
  load_package = "installed",
  reporter = "check"
)
