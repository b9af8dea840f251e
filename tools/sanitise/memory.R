testthat::test_dir(
  "tests/testthat",
  package = "prognos",
  load_package = "installed",
  reporter = "check"
)
