# Runs every job on three threads, for ThreadSanitizer to watch, and compares it with one thread.

source("tools/sanitise/jobs.R")
for (i in seq_along(jobs)) {
  results <- lapply(c(1, 3), function(n) {
    withr::with_options(list(prognos.threads = n), jobs[[i]]())
  })
  if (!identical(results[[1]], results[[2]])) {
    stop(names(jobs)[i], " depends on the threads", call. = FALSE)
  }
}
cat(length(jobs), "jobs ran on three threads\n")
