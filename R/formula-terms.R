# A term is computed before the rows are split, and again for new patients. That is sound only
# if each row's value depends on that row alone, so only these base functions are allowed.
rowwise_functions <- scan(
  what = "",
  quiet = TRUE,
  text = "
  ( I + - * / ^ %% %/% == != < > <= >= ! & | xor %in% ifelse is.na pmin pmax abs sign sqrt exp expm1
  log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh round signif floor ceiling
  trunc as.numeric as.double as.integer as.logical as.character difftime
"
)

# Their codes depend on the other rows, so only their labels may be used.
category_functions <- c("factor", "as.factor", "ordered", "as.ordered", "cut")

equalities <- c("==", "!=", "%in%")
inequalities <- c("<", ">", "<=", ">=")

#' @param fun String: a function's name.
#' @returns A flag: is it one of our own groupings, which are row-wise too?
#' @noRd
is_grouping <- function(fun) {
  startsWith(fun, "cut_") && exists(fun, environment(is_grouping), inherits = FALSE)
}

#' Check that a term is row-wise, and write its constants into it
#'
#' @param expr An expression: all or part of `term`.
#' @param term String: the whole term, for errors.
#' @param columns Character vector: the table's column names.
#' @param env Environment of the formula.
#' @param is_outermost Flag: is `expr` the whole term?
#' @returns An expression that needs only columns and base R.
#' @noRd
freeze_term <- function(expr, term, columns, env, is_outermost = TRUE) {
  if (!any(all.vars(expr) %in% columns)) {
    return(freeze_constant(expr, term, env, is_whole_term = is_outermost))
  }
  if (is.symbol(expr)) {
    return(expr)
  }
  fun <- sub("^(base|prognos)::", "", deparse1(expr[[1]], backtick = FALSE))
  if (!fun %in% c(rowwise_functions, category_functions[is_outermost]) && !is_grouping(fun)) {
    stop_learning_term(term, fun)
  }
  if (fun == "cut" || (fun %in% c("factor", "ordered") && length(expr) > 2)) {
    expr <- match.call(if (fun == "cut") cut.default else factor, expr)
  }
  arguments <- as.list(expr)[-1]
  check_conditions(fun, arguments, term, columns)
  for (i in seq_along(arguments)) {
    is_label <- i == 1 && fun %in% equalities && rlang::is_call(arguments[[i]], category_functions)
    is_whole <- is_label || (is_outermost && fun == "I")
    arguments[[i]] <- freeze_term(arguments[[i]], term, columns, env, is_whole)
  }
  if (mixes_rows(fun, arguments) || leaves_choice_to_data(fun, arguments)) {
    stop_learning_term(term, fun)
  }
  as.call(c(
    if (is_grouping(fun)) call("::", quote(prognos), as.symbol(fun)) else as.symbol(fun),
    arguments
  ))
}

#' Refuse the slips that R would run, such as `stage == 1 | 2`
#'
#' @param fun String: a function's name.
#' @param arguments List of its arguments, as written.
#' @inheritParams freeze_term
#' @returns `NULL`, invisibly.
#' @noRd
check_conditions <- function(fun, arguments, term, columns) {
  constants <- Filter(function(x) !any(all.vars(x) %in% columns), arguments)
  is_several <- any(vapply(constants, rlang::is_call, NA, c("c", ":")))
  is_bare <- any(vapply(constants, is.atomic, NA))
  if ((fun %in% c("&", "|") && is_bare) || (fun %in% c("==", "!=") && is_several)) {
    stop_prognos(c(
      "In {.code {term}}, {.code {deparse1(constants[[1]])}} cannot stand beside {.code {fun}}.",
      i = "Write one of several values as in {.code stage %in% c(1, 2)}."
    ))
  }
}

#' @inheritParams leaves_choice_to_data
#' @returns A flag: is a column given as an option, or a constant recycled over the rows?
#' @noRd
mixes_rows <- function(fun, arguments) {
  is_option <- seq_along(arguments) > 1 & fun %in% c(category_functions, "%in%")
  is_column <- vapply(arguments, is.language, NA)
  any(ifelse(is_option, is_column, !is_column & lengths(arguments) != 1))
}

#' @param fun String: a row-wise function.
#' @param arguments List of its frozen arguments.
#' @returns A flag: would it choose its breaks, levels or units from the rows at hand?
#' @noRd
leaves_choice_to_data <- function(fun, arguments) {
  switch(
    fun,
    cut = length(arguments$breaks) < 2,
    factor = ,
    ordered = !is.null(arguments$labels) && is.null(arguments$levels),
    difftime = !isTRUE(arguments$units != "auto"),
    FALSE
  )
}

#' @inheritParams freeze_term
#' @param is_whole_term Flag: is there nothing else in the term?
#' @returns The value of `expr`, an atomic vector.
#' @noRd
freeze_constant <- function(expr, term, env, is_whole_term) {
  value <- tryCatch(eval(expr, env), error = function(e) NULL)
  if (is_whole_term || is.null(value) || !is.atomic(value)) {
    stop_prognos(c(
      "The term {.code {term}} must be made from columns of {.arg data} and constants.",
      x = "{.code {deparse1(expr)}} is not a column."
    ))
  }
  value
}

#' @inheritParams freeze_term
#' @param fun String: the function at fault.
#' @returns Never returns.
#' @noRd
stop_learning_term <- function(term, fun) {
  advice <- switch(
    sub(".*::", "", fun),
    scale = ,
    mean = ,
    sd = ,
    median = ,
    min = ,
    max = ,
    range = "Use {.fn prep_scale} or {.fn prep_impute}, which learn inside the folds.",
    ns = ,
    bs = ,
    rcs = ,
    s = ,
    poly = ,
    pol = ,
    pspline = "Use {.code learner_glm(splines = 4)}, which places its knots inside the folds.",
    factor = ,
    ordered = "Give its {.arg levels} as well as its {.arg labels}, and compute nothing from it.",
    difftime = "Give {.fn difftime} its {.arg units} by name.",
    cut = ,
    quantile = "Give {.fn cut} fixed {.arg breaks}, or leave the variable continuous.",
    "If each row's value depends on that row alone, add it to {.arg data} as a column."
  )
  stop_prognos(c(
    "The term {.code {term}} is not allowed: here {.fn {fun}} may learn from other rows, \\
     which would leak held-out patients into training.",
    i = advice
  ))
}

#' Respell the constants that a column is compared with, as the column's values were
#'
#' @param expr An expression.
#' @param specs Named list: the specs of the columns in it.
#' @returns An expression. A constant that the column could never equal is an error.
#' @noRd
align_comparisons <- function(expr, specs) {
  if (!is.call(expr)) {
    return(expr)
  }
  parts <- lapply(as.list(expr), align_comparisons, specs)
  fun <- deparse1(parts[[1]], backtick = FALSE)
  for (side in if (fun %in% c(equalities, inequalities)) 2:3) {
    spec <- if (is.symbol(parts[[side]])) specs[[as.character(parts[[side]])]]
    if (fun %in% inequalities && !is.null(spec) && (spec$is_text || spec$kind == "nominal")) {
      stop_prognos(c(
        "{.var {spec$name}} holds text with no order, so {.code {fun}} cannot compare it.",
        i = "Make it numbers, dates or an ordered factor, or name its values with {.code %in%}."
      ))
    }
    if (!is.null(spec) && is.atomic(parts[[5 - side]])) {
      parts[[5 - side]] <- align_constant(parts[[5 - side]], spec)
    }
  }
  as.call(parts)
}

#' @param value Atomic vector that is compared with a column.
#' @param spec The column's spec, a list.
#' @returns An atomic vector.
#' @noRd
align_constant <- function(value, spec) {
  if (spec$kind == "date") {
    return(align_date(value, spec))
  }
  holds <- c(number = "numbers", duration = "durations", logical = "TRUE and FALSE")[spec$kind]
  if (!is.na(holds) && is.character(value)) {
    stop_prognos("{.var {spec$name}} holds {holds}, so it cannot be compared with {.val {value}}.")
  }
  if (!spec$kind %in% c("nominal", "ordinal")) {
    return(value)
  }
  level <- match_levels(tidy_text(as_level_text(value), spec$name), spec$levels)
  if (anyNA(level)) {
    stop_prognos(c(
      "{.var {spec$name}} is compared with {.val {value[is.na(level)]}}, which it never is.",
      i = "Its levels are {.val {spec$levels}}."
    ))
  }
  spec$levels[level]
}

#' @inheritParams align_constant
#' @returns Dates, or date-times. Text is read on the column's own clock.
#' @noRd
align_date <- function(value, spec) {
  if (inherits(value, c("Date", "POSIXct"))) {
    return(value)
  }
  is_iso <- grepl("^[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}(:[0-9.]+)?)?$", value)
  if (!all(is_iso) || anyNA(as.Date(value, "%F"))) {
    stop_prognos(c(
      "{.var {spec$name}} holds dates, so it cannot be compared with {.val {value}}.",
      i = "Write a date in quotes, as in {.val 2021-03-31}."
    ))
  }
  if (spec$has_time) as.POSIXct(value, tz = spec$zone) else as.Date(value)
}

#' @param expr An expression.
#' @param term String: its text, for errors.
#' @param inputs Named list of its columns.
#' @param env Environment in which its functions are found.
#' @returns A vector. A warning, such as for the log of a negative number, is an error.
#' @noRd
evaluate_term <- function(expr, term, inputs, env = baseenv()) {
  env <- list2env(
    parent = env,
    list(`-` = function(a, b) {
      # R picks the units of such a difference by its smallest value, so they depend on the rows.
      if (!missing(b) && inherits(a, "POSIXt") && inherits(b, "POSIXt")) {
        stop("subtract date-times with `difftime()` and its `units`", call. = FALSE)
      }
      if (missing(b)) -a else a - b
    })
  )
  value <- tryCatch(eval(expr, inputs, env), warning = identity, error = identity)
  if (inherits(value, "prognos_error")) {
    stop_prognos("The term {.code {term}} cannot be computed: {message_of(value)}")
  }
  if (!inherits(value, "condition")) {
    return(value)
  }
  quiet <- tryCatch(suppressWarnings(eval(expr, inputs, env)), error = function(e) NULL)
  spoiled <- which(is.na(quiet) & stats::complete.cases(inputs))
  stop_prognos(c(
    "The term {.code {term}} cannot be computed: {conditionMessage(value)}.",
    x = if (length(spoiled) > 0) {
      "It fails where {.var {names(inputs)[1]}} is {.val {format(inputs[[1]][spoiled[1]])}}."
    }
  ))
}
