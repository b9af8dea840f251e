# Fails each allocation, and interrupts each loop, that jobs.R reaches. Every time the job must
# stop as it should, and the core must then hold no memory.

source("tools/sanitise/jobs.R")
dyn.load(Sys.getenv("FAULTS_LIBRARY"))
# On one thread, so that each run meets the places in the same order.
options(prognos.threads = 1)

state <- function() .C("faults_read", blocks = 0L, is_armed = 0L)

ending_of <- function(job, kind, expected) {
  .C("faults_arm", kind)
  ending <- tryCatch(
    {
      value <- job()
      Sys.sleep(0) # an interrupt at the core's last step arrives here
      if (identical(value, expected)) "as usual" else "another result"
    },
    interrupt = function(e) "interrupted",
    error = function(e) {
      is_memory <- inherits(e, "prognos_error") && grepl("not enough memory", conditionMessage(e))
      if (is_memory) "no memory" else conditionMessage(e)
    }
  )
  after <- state()
  .C("faults_arm", 0L)
  if (after$blocks != 0) {
    stop(after$blocks, " blocks have leaked", call. = FALSE)
  }
  if (after$is_armed == 0) ending
}

allowed <- list(allocation = "no memory", interrupt = "interrupted")
n_wrong <- 0
for (kind in seq_along(allowed)) {
  n_places <- 0
  for (i in seq_along(jobs)) {
    expected <- jobs[[i]]()
    while (!is.null(ending <- ending_of(jobs[[i]], kind, expected))) {
      n_places <- n_places + 1
      if (ending != allowed[[kind]]) {
        n_wrong <- n_wrong + 1
        cat(names(allowed)[kind], "in", names(jobs)[i], "gave:", ending, "\n")
      }
    }
  }
  cat(names(allowed)[kind], "faults at", n_places, "places\n")
  stopifnot(n_places > 50)
}

# An R function that the core calls may fail, or leave by a jump.
options(warn = -1)
for (give_up in c(function() invokeRestart("out"), function() stop("on purpose"))) {
  callback <- function(...) {
    n_calls <<- n_calls + 1
    give_up()
  }
  runs <- alist(
    quick_study(mixed, list(learner_custom(callback, identity), learner_glm())),
    quick_study(mixed, list(learner_custom(function(x, y) 1, callback), learner_glm())),
    tde(callback, 0, 1)
  )
  for (run in runs) {
    n_calls <- 0
    withRestarts(try(eval(run), silent = TRUE), out = function() NULL)
    stopifnot(n_calls > 0, state()$blocks == 0)
  }
}
quit(status = n_wrong > 0)
