data <- simulated_mixed(150)
alone <- quick_study(data)

# A learner that calls `each()` before every fit, wherever that runs.
watched <- function(each) {
  learner_custom(
    function(x, y) {
      each()
      glm(y ~ x1 + x2, binomial, cbind(x, y))
    },
    function(model, x) predict(model, x, type = "response")
  )
}

# It kills the first other process to make a sixth fit.
deadly <- function(flag, spared = Sys.getpid()) {
  force(spared)
  force(flag)
  watched(function() {
    fits <- getOption(flag, 0) + 1
    options(setNames(list(fits), flag))
    if (Sys.getpid() != spared && fits >= 6 && dir.create(flag, showWarnings = FALSE)) {
      tools::pskill(Sys.getpid(), tools::SIGKILL)
    }
  })
}

local_workers <- function(kind = "multisession", frame = parent.frame()) {
  skip_on_cran()
  skip_if_not_installed("future")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  switch(
    kind,
    multisession = future::plan(future::multisession, workers = 2),
    cluster = future::plan(future::cluster, workers = c("127.0.0.1", "127.0.0.1")),
    batchtools = future::plan(future.batchtools::batchtools_local)
  )
  withr::defer(try(suppressWarnings(future::plan(future::sequential)), silent = TRUE), frame)
}

for (kind in c("multisession", "cluster")) {
  test_that(paste(kind, "workers give the one-process study, even if one is killed"), {
    local_workers(kind)
    expect_identical(quick_study(data), alone)
    flag <- withr::local_tempfile()
    survived <- suppressWarnings(suppressMessages(quick_study(data, deadly(flag))))
    expect_true(dir.exists(flag))
    try(suppressWarnings(future::plan(future::sequential)), silent = TRUE)
    expect_identical(tidy(survived), tidy(quick_study(data, watched(function() NULL))))
  })
}

test_that("a scheduler's jobs give the one-process study, and fill a checkpoint", {
  skip_if_not_installed("future.batchtools")
  withr::local_dir(withr::local_tempdir()) # where its registry goes
  local_workers("batchtools")
  folder <- withr::local_tempfile()
  expect_no_message(shared <- quick_study(data, checkpoint = folder), message = "did not finish")
  expect_identical(shared, alone)
  expect_length(list.files(folder, "^task"), 6)
})

test_that("the workers do the fitting, on one thread each, and know a learner's globals", {
  local_workers()
  log <- withr::local_tempdir()
  assign(".prognos_log", log, globalenv())
  withr::defer(rm(".prognos_log", envir = globalenv()))
  note <- eval(
    quote(function() {
      file.create(file.path(.prognos_log, paste(Sys.getpid(), future::availableCores())))
    }),
    globalenv()
  )
  quick_study(data, watched(note))
  expect_length(list.files(log), 2)
  expect_no_match(list.files(log), paste0("^", Sys.getpid(), " "))
  expect_match(list.files(log), " 1$")
})

test_that("a checkpoint resumes to the same study, and redoes only what is lost or damaged", {
  folder <- withr::local_tempfile()
  expect_identical(quick_study(data, checkpoint = folder), alone)
  files <- file.path(folder, sprintf("task-%d.rds", 1:6))
  Sys.setFileTime(files, "2020-01-01")
  unlink(files[1])
  writeBin(readBin(files[3], "raw", 100), files[3])
  file.copy(files[4], files[5], overwrite = TRUE)
  expect_identical(quick_study(data, checkpoint = folder, seed = NULL, threads = 1), alone)
  expect_equal(which(file.mtime(files) > "2021-01-01"), c(1, 3, 5))
  unlink(files[2:4])
  local_workers()
  expect_identical(quick_study(data, checkpoint = folder), alone)
  expect_true(all(file.exists(files)))
})

test_that("a study that is killed resumes", {
  skip_on_cran()
  skip_if_not_installed("callr")
  skip_if_not_installed("future")
  folder <- withr::local_tempfile()
  learners <- list(own = deadly(withr::local_tempfile()), glm = learner_glm())
  arguments <- list(
    y ~ .,
    data,
    learners,
    design = design_nested(repeats = 1),
    seed = 1,
    threads = 1
  )
  run <- function(arguments) do.call(prognos::run_study, arguments)
  expect_error(callr::r(run, list(c(arguments, checkpoint = folder))))
  expect_true(length(list.files(folder, "^task")) %in% 1:5)
  resumed <- run(c(arguments, checkpoint = folder))
  expect_identical(augment(resumed), augment(run(arguments)))
  expect_identical(predict(resumed, data), predict(run(arguments), data))
})

test_that("another study's checkpoint is refused, and left as it was", {
  folder <- withr::local_tempfile()
  quick_study(data, checkpoint = folder)
  before <- tools::md5sum(list.files(folder, full.names = TRUE))
  changed <- transform(data, x3 = replace(x3, 1, 0.123))
  expect_refused(quick_study(changed, checkpoint = folder), "differs in the data")
  expect_refused(quick_study(data, checkpoint = folder, seed = 2), "differs in the seed")
  expect_refused(quick_study(data, checkpoint = folder, design = design_holdout()), "the design")
  expect_refused(quick_study(data, checkpoint = folder, prep = prep_smote()), "the settings")
  expect_refused(quick_study(data, checkpoint = folder, metric = "auc"), "the settings")
  expect_equal(tools::md5sum(list.files(folder, full.names = TRUE)), before)

  other <- withr::local_tempfile()
  quick_study(changed, checkpoint = other)
  file.copy(file.path(other, "task-2.rds"), folder, overwrite = TRUE)
  expect_refused(quick_study(data, checkpoint = folder), "differs in the data")
  unlink(file.path(other, "checkpoint.rds"))
  expect_refused(quick_study(data, checkpoint = other), "not a checkpoint")
})

test_that("a change in what one's own learner uses is another study", {
  skip_if_not_installed("future")
  folder <- withr::local_tempfile()
  shrink <- 1
  learner <- learner_custom(function(x, y) shrink / 2, function(model, x) rep(model, nrow(x)))
  first <- quick_study(data, learner, checkpoint = folder)
  expect_identical(tidy(quick_study(data, learner, checkpoint = folder)), tidy(first))
  shrink <- 0.5
  expect_refused(quick_study(data, learner, checkpoint = folder), "learners' code")
})

test_that("one's own learner draws the same numbers under any kind of generator", {
  learner <- learner_custom(function(x, y) runif(1), function(model, x) rep(model, nrow(x)))
  usual <- augment(quick_study(data, learner))
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  expect_identical(augment(quick_study(data, learner)), usual)
})
