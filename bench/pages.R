# The report's time and size, and how long the calculator takes to answer in Chromium.
#   Rscript bench/pages.R

library(prognos)
library(testthat)
source("bench/timing.R")
source("tests/testthat/helper-browser.R")
Sys.setenv(NOT_CRAN = "true")

# From a change of the first field until the page shows another number, timed in the page.
answer_script <- "
  const [value, done] = arguments, field = document.querySelector('#first_1');
  const shown = () => document.querySelector('.number')?.dataset.predicted;
  const before = shown(), start = performance.now();
  field.value = value;
  field.dispatchEvent(new Event('input', {bubbles: true}));
  const look = () => shown() === before ? setTimeout(look, 2) : done(performance.now() - start);
  look();
"

time_answers <- function(model) {
  browser <- local_browser()
  browser$open(local_app(write_calculator(model, withr::local_tempfile())), 1280)
  wait_until(function() grepl("Enter what is known", browser$value("document.body.innerText")))
  vapply(rep(c("40", "80"), 10), FUN.VALUE = 0, function(age) {
    browser$send("/execute/async", list(script = answer_script, args = list(age))) / 1000
  })
}

for (n in c(500, 5000)) {
  study <- run_study(
    outcome ~ .,
    simulate_cohort(n, noise = 14, missing = 0.05, seed = 1),
    seed = 1
  )
  written <- timed(function() write_report(study, tempfile(fileext = ".html")))
  cat(sprintf(
    "%d patients: report %.1f s, %.2f MB\n",
    n,
    written$seconds,
    file.size(written$value) / 1e6
  ))
  for (learner in c("enet", "gbdt", "vote")) {
    seconds <- time_answers(final_model(study, learner))
    cat(sprintf(
      "  %s answers in %.2f s, and at worst %.2f s\n",
      learner,
      median(seconds),
      max(seconds)
    ))
  }
}
