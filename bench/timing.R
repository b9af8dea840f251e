process_megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# The median of several runs, or one run if it is long. A first, short run only warms up, and shows
# how far the process's peak memory rises.
timed <- function(run) {
  once <- function() {
    start <- Sys.time()
    value <- run()
    list(seconds = as.numeric(Sys.time() - start, units = "secs"), value = value)
  }
  gc()
  writeLines("5", "/proc/self/clear_refs")
  before <- process_megabytes("VmRSS")
  first <- once()
  first$megabytes <- process_megabytes("VmHWM") - before
  if (first$seconds < 1) {
    times <- min(25, max(3, floor(0.3 / first$seconds)))
    first$seconds <- median(replicate(times, once()$seconds))
  }
  first
}

# Times each contender in turn, prognos first. `judge` turns a result into the figures shown, and a
# contender's own "seconds" attribute takes the place of our timing.
report <- function(title, contenders, judge = identity) {
  results <- lapply(contenders, timed)
  seconds <- vapply(results, function(r) c(attr(r$value, "seconds"), r$seconds)[1], 0)
  cat("\n", title, "\n", sep = "")
  for (name in names(results)) {
    cat(sprintf(
      "  %-12s %9.4f s %7.1f times %6.0f MB   %s\n",
      name,
      seconds[[name]],
      seconds[[name]] / seconds[[1]],
      results[[name]]$megabytes,
      toString(signif(judge(results[[name]]$value), 4))
    ))
  }
  invisible(lapply(results, `[[`, "value"))
}
