library(testthat)
library(prognos)

test_check("prognos")
