#' Any R model as a learner
#'
#' Your functions get the same splits, steps and tuning as the built-in learners. They run one call
#' at a time, with R's generator seeded for each, so the study is reproducible and your own random
#' stream is left alone.
#'
#' `x` is a data frame of the formula's variables after the steps, so nothing is missing. Categories
#' are factors with the levels of the training part; dates and durations are numbers. Interactions
#' are left to your model. For classes `y` is a factor, and of two levels the second is the event.
#'
#' An error in either function is a failed fit. The study goes on, and warns with the learner, the
#' fold and the message; a learner that failed in any outer fold gets no score. If no learner could
#' be fitted at all, that is an error. A model keeps both functions and all that `fit` returned,
#' which may include patients' rows.
#'
#' @param fit A function of `x`, `y` and the `settings` by name, which returns any object.
#' @param predict A function of that object and new rows `x`. It returns a numeric vector: the
#'   event's risk, or the numbers. Or it returns a matrix or data frame with a column for each
#'   class, named as the class or as `.pred_<class>`.
#' @param settings Named list of numeric, character or logical vectors, or [tune_range()]s.
#' @inheritParams learner_glm
#' @inherit learner_glm return
#' @family learners
#' @examplesIf rlang::is_installed(c("MASS", "rpart"))
#' tree <- learner_custom(
#'   fit = function(x, y, cp) rpart::rpart(y ~ ., cbind(x, y), cp = cp),
#'   predict = function(model, x) predict(model, x),
#'   settings = list(cp = c(0.01, 0.05))
#' )
#' learners <- list(glm = learner_glm(), tree = tree)
#' run_study(type ~ ., MASS::Pima.tr, learners, design = design_nested(repeats = 1), seed = 1)
#' @export
learner_custom <- function(fit, predict, settings = list(), prep = NULL, variables = NULL) {
  functions <- list(
    fit = check_class(fit, "function", "a function of `x` and `y`"),
    predict = check_class(predict, "function", "a function of a model and `x`")
  )
  is_setting <- function(x) {
    is_range(x) ||
      (mode(x) %in%
        c("numeric", "character", "logical") &&
        !is.object(x) &&
        length(x) > 0 &&
        !anyNA(x))
  }
  if (
    !is.list(settings) ||
      !rlang::is_dictionaryish(settings) ||
      !all(vapply(settings, is_setting, NA))
  ) {
    stop_argument(settings, "a named list of vectors or ranges", "settings")
  }
  Map(check_unnamed, settings, names(settings))
  settings <- lapply(settings, function(x) if (is_range(x)) x else unique(x))
  learner <- new_learner(
    "custom",
    "your own learner",
    settings,
    prep,
    variables,
    takes = "variables"
  )
  learner$functions <- functions
  learner
}

#' Answer the core's questions for learners written in R; see src/learners/custom.c
#'
#' @param learners List: for each pipeline, its learner.
#' @param variables List of variables, each with its `id`.
#' @param outcome An outcome, a list.
#' @param fits List of earlier fits, named by their handles.
#' @returns An environment with the function `answer`, and what comes of it: the `fits` that were
#'   kept, and a list of `failures`.
#' @noRd
new_host <- function(learners, variables, outcome, fits = list()) {
  host <- list2env(list(
    fits = fits,
    failures = list(),
    handles = 0,
    is_training = length(fits) == 0
  ))

  host$answer <- function(question) {
    handle <- as.character(question$handle)
    fitted <- if (length(handle) > 0) host$fits[[handle]]
    if (host$is_training && length(handle) > 0) {
      host$fits[[handle]] <- NULL
    }
    if (length(question$columns) == 0) {
      host$failures <- c(
        host$failures,
        list(list(
          pipeline = question$settings$.pipeline,
          key = question$task,
          message = "no variable was selected"
        ))
      )
      return(list())
    }
    pipeline <- fitted$pipeline %||% question$settings$.pipeline
    x <- custom_predictors(
      question$columns,
      variables_by_id(variables, question$variable),
      fitted$levels
    )
    # A saved model's predictions must not depend on when it is asked.
    with_own_seed(
      fitted$seed %||% question$seed,
      tryCatch(
        if (is.null(fitted)) {
          keep_custom_fit(host, learners[[pipeline]], question, x, outcome)
        } else {
          predicted <- fitted$predict(fitted$object, x)
          list(
            predictions = c(read_predictions(
              predicted,
              outcome,
              nrow(x),
              "The result of `predict`"
            ))
          )
        },
        error = function(e) {
          failure <- list(pipeline = pipeline, key = question$task, message = conditionMessage(e))
          host$failures <- c(host$failures, list(failure))
          list()
        }
      )
    )
  }
  host
}

#' @param columns List of double vectors.
#' @param variables List of their variables.
#' @param levels `NULL` in training; otherwise a list of each column's levels there.
#' @returns A data frame.
#' @noRd
custom_predictors <- function(columns, variables, levels) {
  columns <- lapply(seq_along(columns), function(j) {
    spec <- variables[[j]]
    if (!spec$kind %in% category_kinds) {
      return(columns[[j]])
    }
    known <- levels[[j]] %||% spec$levels[sort(unique(columns[[j]])) + 1]
    factor(spec$levels[columns[[j]] + 1], known, ordered = spec$kind == "ordinal")
  })
  list2DF(rlang::set_names(columns, variable_names(variables)))
}

#' @param host An environment, from `new_host()`.
#' @param learner A `prognos_learner`.
#' @param question A list from the core.
#' @param x A data frame.
#' @inheritParams new_host
#' @returns A list with the new fit's `handle`.
#' @noRd
keep_custom_fit <- function(host, learner, question, x, outcome) {
  y <- restore_outcome(outcome, question$y)
  if (outcome$type == "binary") {
    y <- stats::relevel(y, outcome$levels[-outcome$event])
  }
  settings <- Map(
    function(given, value) if (is.logical(given)) as.logical(value) else value,
    learner$settings,
    question$settings[names(learner$settings)]
  )
  # By name, so that a model which records its call does not record the data in it.
  call <- as.call(c(quote(fit), quote(x), quote(y), settings))
  object <- eval(call, list(fit = learner$functions$fit, x = x, y = y))
  host$handles <- host$handles + 1
  host$fits[[as.character(host$handles)]] <- list(
    object = object,
    predict = learner$functions$predict,
    levels = unname(lapply(x, levels)),
    pipeline = question$settings$.pipeline,
    seed = question$seed
  )
  list(handle = host$handles)
}

#' @param fit A list: a fitted pipeline, as src/pipeline/model.h describes.
#' @returns Character vector: the handles of the R fits in it.
#' @noRd
custom_handles <- function(fit) {
  unlist(lapply(fit$members, function(member) {
    if (is.null(fit$combiner)) as.character(member$fit$handle) else custom_handles(member)
  }))
}
