# Lints all the R code. From the project's root:
#   Rscript tools/lint.R

lints <- lintr::lint_dir(pattern = "[.]R(md)?$")
# lintr knows a method's name for one only in the file of its generic.
is_method_name <- function(lint) {
  lint$linter == "object_name_linter" && grepl("^[a-z_]+[.]prognos_[a-z_]+ <- function", lint$line)
}
lints <- Filter(Negate(is_method_name), lints)
for (lint in lints) {
  print(lint)
}
quit(status = length(lints) > 0)
