# ---- The model's terms ----
# Each cell has a term of its own. All other terms are centred, so a cell's coefficient is its adjusted mean.

centred <- function(x) x - mean(x)
participant <- factor(rows$participant)
is_repeated <- anyDuplicated(participant) > 0

terms <- outer(rows$cell, seq_along(cells), "==") + 0
colnames(terms) <- paste("cell", seq_along(cells))
if (!is.null(against)) {
  usual <- ave(against, participant)
  parts <- cbind("slope" = centred(against), "slope within" = against - usual, "slope between" = centred(usual))
  terms <- cbind(terms, parts[, slopes, drop = FALSE])
}
for (covariate in covariates) {
  columns <- if (is.numeric(covariate)) cbind(covariate) else model.matrix(~ factor(covariate))[, -1, drop = FALSE]
  terms <- cbind(terms, apply(columns, 2, centred))
}

# ---- Fitting, with the cluster-robust variance CR2 ----
# Without labels by ear, the package clubSandwich gives the same tests: see its functions linear_contrast
# and Wald_test. They are written out here, so that the correction by ear can use their parts.

matrix_power <- function(x, power, size = max(abs(x))) {
  e <- eigen(x, symmetric = TRUE)
  kept <- e$values > 1e-12 * size
  e$vectors[, kept, drop = FALSE] %*% (e$values[kept]^power * t(e$vectors[, kept, drop = FALSE]))
}

# This is least squares where a participant's rows have the given correlation.
robust_fit <- function(x, y, cluster, correlation = 0) {
  own_rows <- Filter(length, split(seq_along(y), cluster))
  covariance_of <- function(i) diag(length(i)) + correlation / (1 - correlation)
  for (i in own_rows) {
    whitening <- matrix_power(covariance_of(i), -1 / 2)
    x[i, ] <- whitening %*% x[i, , drop = FALSE]
    y[i] <- whitening %*% y[i]
  }
  decomposition <- qr(x)
  basis <- qr.Q(decomposition)
  pulls <- t(backsolve(qr.R(decomposition), t(basis)))
  for (i in own_rows) {
    v <- covariance_of(i)
    unexplained <- diag(length(i)) - tcrossprod(basis[i, , drop = FALSE])
    pulls[i, ] <- v %*% matrix_power(v %*% unexplained %*% v, -1 / 2, sum(v^2)) %*% pulls[i, , drop = FALSE]
  }
  residuals <- qr.resid(decomposition, y)
  list(coefficients = qr.coef(decomposition, y), residuals = residuals, pulls = pulls, basis = basis,
       pooled_covariance = chol2inv(qr.R(decomposition)) * sum(residuals^2) / max(nrow(x) - ncol(x), 1),
       membership = outer(cluster, levels(cluster), "==") + 0)
}

# The participants' random intercepts are fitted by restricted maximum likelihood.
mixed_fit <- function(y) {
  correlation <- 0
  if (is_repeated && length(y) > ncol(terms) && sum(qr.resid(qr(terms), y)^2) > 1e-20) {
    control <- lme4::lmerControl(optimizer = "bobyqa", calc.derivs = FALSE, check.conv.singular = "ignore",
                                 check.scaleX = "ignore")
    ratio <- lme4::getME(lme4::lmer(y ~ 0 + terms + (1 | participant), control = control), "theta")^2
    correlation <- min(ratio / (1 + ratio), 0.999)
  }
  robust_fit(terms, y, participant, correlation)
}

# Each participant's part in the error of each contrast. Their squares sum to its variance.
influences <- function(fit, weights) crossprod(fit$membership, fit$pulls %*% t(weights) * fit$residuals)

# The degrees of freedom of Pustejovsky and Tipton (2018). For one contrast they are Satterthwaite's.
degrees_of_freedom <- function(fit, weights) {
  spread_of <- function(weights) lapply(seq_len(nrow(weights)), function(s) {
    own <- fit$membership * drop(fit$pulls %*% weights[s, ])
    own - fit$basis %*% crossprod(fit$basis, own)
  })
  expected <- crossprod(sapply(spread_of(weights), c))
  spread <- spread_of(matrix_power(expected, -1 / 2) %*% weights)
  variance <- sum(Reduce(`+`, lapply(spread, crossprod))^2)
  for (one in spread) for (other in spread) {
    pairs <- crossprod(one, other)
    variance <- variance + sum(pairs * t(pairs))
  }
  nrow(weights) * (nrow(weights) + 1) / variance
}

model <- mixed_fit(rows$value)
by_model <- function(weights) {
  covariance <- crossprod(influences(model, weights))
  # A small group may show none of a rare class, so shares near 0 or 1 get at least the pooled variance.
  if (is_skewed) covariance <- covariance + matrix_power(weights %*% model$pooled_covariance %*% t(weights) - covariance, 1)
  list(values = drop(weights %*% model$coefficients), covariance = covariance, df = degrees_of_freedom(model, weights))
}

# ---- The correction by ear ----
# The labels are regressed on the same terms and on the model's score, which gives alpha and lambda.
# If the scores of all utterances give the coefficients beta, the corrected ones are alpha + lambda * beta.

if (!is.null(labels)) {
  scores <- mixed_fit(row_scores)
  regressors <- cbind(terms[labels$row, , drop = FALSE], labels$score)
  roots <- sqrt(labels$weight)
  heard <- robust_fit(regressors * roots, labels$label * roots, participant[labels$row])
  lambda <- heard$coefficients[ncol(regressors)]
  errors <- heard$residuals / roots
  own_variance <- errors^2 / pmax(1 - rowSums(heard$basis^2), 1e-9)
  mean_variance <- sum(errors^2) / (nrow(regressors) - ncol(regressors))
  label_pulls <- qr.coef(qr(regressors * roots), diag(roots))

  by_ear <- function(weights) {
    on_labels <- cbind(weights, weights %*% scores$coefficients)
    covariance <- crossprod(lambda * influences(scores, weights) + influences(heard, on_labels))
    # The labels count as at least as uncertain as if each had the average error.
    pulls <- on_labels %*% label_pulls
    shortfall <- matrix_power(pulls %*% ((mean_variance - own_variance) * t(pulls)), 1)
    list(values = drop(on_labels %*% heard$coefficients), covariance = covariance + shortfall,
         df = min(degrees_of_freedom(scores, weights), degrees_of_freedom(heard, on_labels)))
  }
}

# ---- Tests ----
# One contrast gets a t test, and several together get the approximate Hotelling test.

infer <- function(estimator, weights, is_tested) {
  found <- estimator(weights)
  count <- nrow(weights)
  result <- data.frame(estimate = if (count == 1) found$values else NA, low = NA, high = NA,
                       statistic = NA, numerator_df = count, df = NA, p_unadjusted = NA)
  if (is_tested) {
    result$df <- found$df - count + 1
    f <- drop(found$values %*% solve(found$covariance, found$values)) * result$df / (found$df * count)
    result$p_unadjusted <- pf(f, count, result$df, lower.tail = FALSE)
    result$statistic <- if (count == 1) sign(found$values) * sqrt(f) else f
    if (count == 1) result[c("low", "high")] <- found$values + qt(c(0.025, 0.975), result$df) * sqrt(drop(found$covariance))
  }
  result
}

weights_of <- function(question) {
  if (!is.null(question$slope)) return(rbind(colnames(terms) == question$slope) + 0)
  cbind(question$cells, matrix(0, nrow(question$cells), ncol(terms) - length(cells)))
}

effects_by <- function(estimator, tested) {
  found <- do.call(rbind, lapply(questions, function(each) infer(estimator, weights_of(each), each[[tested]])))
  contrast <- sapply(questions, `[[`, "name")
  found$p <- found$p_unadjusted
  found$p[contrast != primary] <- p.adjust(found$p[contrast != primary], "holm")
  cbind(contrast, found)
}

means_by <- function(estimator) {
  participants <- sapply(seq_along(cells), function(cell) length(unique(participant[rows$cell == cell])))
  found <- lapply(seq_along(cells), function(cell) {
    weights <- diag(ncol(terms))[cell, , drop = FALSE]
    infer(estimator, weights, participants[cell] >= 3 && estimator(weights)$covariance > 1e-18)
  })
  found <- do.call(rbind, found)
  data.frame(cell = cells, participants, mean = found$estimate, low = found$low, high = found$high)
}

# The pooled standard deviation of the two cells is the unit, also where they have the same participants.
hedges_g <- function(question, estimate) {
  if (!question$has_effect_size) return(NA)
  own <- rows[rows$cell %in% which(question$cells != 0), ]
  degrees <- nrow(own) - 2
  spread <- sqrt(sum((own$value - ave(own$value, own$cell))^2) / degrees)
  estimate / spread * (1 - 3 / (4 * min(degrees, length(unique(own$participant)) - 1) - 1))
}

# ---- Results ----

model_means <- means_by(by_model)
model_means$observed_mean <- c(tapply(rows$value, rows$cell, mean))
model_means$sd <- c(tapply(rows$value, rows$cell, sd))
model_effects <- effects_by(by_model, "is_tested")
model_effects$hedges_g <- mapply(hedges_g, questions, model_effects$estimate)
means <- if (is.null(labels)) model_means else means_by(by_ear)
effects <- if (is.null(labels)) model_effects else effects_by(by_ear, "is_tested_by_ear")

show_table <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = 5, row.names = FALSE, right = FALSE, width = 200)
}
cat("Measure: ", measure, "\nPrimary question: ", primary, "\n", sep = "")
if (!is.null(labels)) {
  show_table("Effects, corrected by ear", effects)
  show_table("Means, corrected by ear", means)
}
show_table("Effects, with no correction by ear", model_effects)
show_table("Means, with no correction by ear", model_means)
