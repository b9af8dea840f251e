# Pastes the advice of each error as it is printed, until `call` runs. The call names its table `d`.
# Gives the call's `value`, the `errors` on the way, and the table as it was left.
follow_advice <- function(call, d, most = 6) {
  call <- rlang::call_match(call, get(as.character(call[[1]])))
  scope <- list2env(list(d = d), parent = parent.frame())
  # The studies below pass it on as `data`, which is then what the advice calls it.
  makeActiveBinding("data", function(x) if (missing(x)) scope$d else scope$d <- x, scope)
  errors <- character()
  for (attempt in seq_len(most)) {
    value <- tryCatch(quietly(eval(call, scope)), prognos_error = identity)
    if (!inherits(value, "prognos_error")) {
      return(list(value = value, errors = errors, d = scope$d))
    }
    errors <- c(errors, conditionMessage(value))
    for (line in strsplit(conditionMessage(value), "\n")[[1]]) {
      call <- paste_advice(line, call, scope)
    }
  }
  stop("The advice led to no study: ", errors[most])
}

# Of alternatives, the first is taken.
paste_advice <- function(line, call, scope) {
  find <- function(pattern) regmatches(line, regexec(pattern, line, perl = TRUE))[[1]][-1]
  if (grepl("If they differ", line)) {
    return(call)
  }
  statement <- find("`((?:d(?:ata)?[$[ ]|for \\().*?<- .*?)`(?:[.,](?: |$))")
  if (length(statement) > 0) {
    eval(str2lang(statement), scope)
  }
  for (argument in c(find("`(group = \".*?\")`"), find("`(prep = .*?)`"))) {
    given <- str2lang(argument)
    call[[as.character(given[[2]])]] <- given[[3]]
  }
  formula <- deparse1(call$formula)
  rewritten <- find("The term `(.*?)` .* write it as `(.*)`[.]$")
  if (length(rewritten) > 0) {
    formula <- sub(rewritten[1], rewritten[2], formula, fixed = TRUE)
  }
  dropped <- if (length(statement) == 0) find("it out of the formula with `(.*)`[.]$")
  call$formula <- str2lang(paste(formula, dropped[1][length(dropped) > 0]))
  call
}

glm_study <- function(formula, data, ...) {
  run_study(formula, data, learner_glm(), design = design_nested(repeats = 1), seed = 1, ...)
}

forest_study <- function(formula, data, ...) {
  forest <- learner_forest(60, min_node = 5)
  run_study(formula, data, forest, design = design_nested(repeats = 2), seed = 1, ...)
}

headline <- function(study) {
  table <- tidy(study)
  table$estimate[table$learner == "selected" & table$metric %in% c("auc", "r2")]
}

errors_in <- function(...) subset(tidy(audit_cohort(...)), severity == "error")$variable
