# A risk calculator. It needs the R packages prognos and shiny.
# Try it with shiny::runApp() in this folder, or deploy the folder as it is.
library(prognos)
library(shiny)

saved <- readRDS("calculator.rds")
calculator(saved$model, saved$title, saved$labels)
