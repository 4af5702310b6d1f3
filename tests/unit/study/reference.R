# Print the estimate, degrees of freedom and p of each contrast, for each table of participants that is named.
# It reads nothing else of XEmo's, and takes its contrasts from emmeans.

suppressMessages({library(lmerTest); library(emmeans); library(clubSandwich)})
for (path in commandArgs(TRUE)) {
  d <- read.csv(path)
  d$group <- factor(d$group)
  is_repeated <- anyDuplicated(d$speaker) > 0
  if (is_repeated) d$visit <- factor(d$visit, paste("week", c(0, 4, 12)))
  fixed <- if (is_repeated) "visit * group" else "group"
  slopes <- c()
  if (!is.null(d$age)) {
    d$between <- ave(d$PHQ.9, d$speaker)
    d$within <- d$PHQ.9 - d$between
    slopes <- if (is_repeated) c("slope within" = "within", "slope between" = "between") else c(slope = "between")
    fixed <- paste(c(fixed, slopes, "age", "site"), collapse = " + ")
  }
  formula <- as.formula(paste("valence_score ~", fixed, if (is_repeated) "+ (1 | speaker)"))
  fit <- if (is_repeated) lme4::lmer(formula, d) else lm(formula, d)
  robust <- vcovCR(fit, cluster = d$speaker, type = "CR2")
  report <- function(name, weights) {
    test <- Wald_test(fit, rbind(weights), robust, test = "HTZ")
    estimate <- if (is.matrix(weights)) NA else sum(weights * coef(summary(fit))[, 1])
    cat(basename(path), name, estimate, test$df_denom, test$p_val, sep = ";"); cat("\n")
  }
  grid <- emmeans(fit, if (is_repeated) ~ visit * group else ~ group, weights = "proportional", lmer.df = "asymptotic",
                  nuisance = if (length(slopes)) "site" else character(), wt.nuis = "proportional")
  each <- function(found, names) for (i in seq_along(names)) report(names[i], found@linfct[i, ])
  if (is_repeated) {
    changes <- contrast(grid, "trt.vs.ctrl", by = "group")
    each(changes, paste0("visit: ", changes@grid$contrast, " | group: ", changes@grid$group))
    gaps <- contrast(grid, "trt.vs.ctrl", by = "visit")
    each(gaps, paste0("group: ", gaps@grid$contrast, " | visit: ", gaps@grid$visit))
    both <- contrast(grid, interaction = "trt.vs.ctrl")
    each(both, paste0("visit: ", both@grid[[1]], " x group: ", both@grid[[2]]))
    report("visit x group: overall", both@linfct)
    weeks <- c(0, 4, 12) - 16 / 3
    trends <- contrast(grid, list(trend = weeks / sum(weeks^2)), by = "group")
    each(trends, paste0("visit: trend | group: ", trends@grid$group))
  } else {
    gaps <- contrast(grid, "trt.vs.ctrl")
    each(gaps, paste0("group: ", gaps@grid$contrast))
    if (nrow(gaps@linfct) > 1) report("group: overall", gaps@linfct)
  }
  for (name in names(slopes)) report(paste("PHQ-9:", name), (rownames(coef(summary(fit))) == slopes[name]) + 0)
}
